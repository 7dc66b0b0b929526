project:
  output-dir: _docs

website:
  title: "wpsvm_nb"
  site-url: "/"
  description: "Weighted principal SVMs and structured multicategory SVMs, written as notebooks"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
