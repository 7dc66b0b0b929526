"""Pass the requirements and extras of settings.ini to setuptools."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import setup

settings = ConfigParser()
settings.read_string(Path(__file__).with_name("settings.ini").read_text(encoding="utf-8"))

setup(
    install_requires=settings["install"]["requirements"].split(),
    extras_require={name: value.split() for name, value in settings["extras"].items()},
)
