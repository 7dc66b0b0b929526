import signal

# A background process ignores SIGINT by default, and some tests raise it.
signal.signal(signal.SIGINT, signal.default_int_handler)
