project:
  type: website

format:
  html:
    theme: [default, styles.scss]
    toc: true
    tbl-colwidths: false
    html-math-method: mathml
    grid:
      sidebar-width: 280px
      body-width: 920px

website:
  page-navigation: true
  sidebar:
    style: docked
    search: true
    collapse-level: 1

filters: [site.lua]

metadata-files: [nbdev.yml, sidebar.yml]
