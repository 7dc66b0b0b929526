website:
  sidebar:
    contents:
      - text: Home
        href: index.ipynb
      - section: Ideas
        contents: ideas/*.ipynb
      - section: Guide
        contents: guide/*.ipynb
      - section: Case studies
        contents: cases/*.ipynb
      - reference.qmd
      - references.qmd
      - section: Studies
        contents: studies/*.ipynb
      - section: Benchmarks
        contents: benchmarks/*.ipynb
      - text: "---"
      - section: Estimators
        contents:
          - auto: "api/estimators/*.ipynb"
          - section: Linear principal SVMs
            contents: api/estimators/linear/*.ipynb
      - section: Reading data
        contents: api/data/*.ipynb
      - section: Features
        contents: api/features/*.ipynb
      - section: Model selection
        contents: api/model_selection/*.ipynb
      - section: Solvers
        contents:
          - auto: "api/solvers/*.ipynb"
          - section: Hinge loss
            contents: api/solvers/hinge/*.ipynb
          - section: Smooth losses
            contents: api/solvers/smooth/*.ipynb
          - section: Multicategory
            contents: api/solvers/multicategory/*.ipynb
          - section: Generic back ends
            contents: api/solvers/backends/*.ipynb
      - section: Multi-index model
        contents: api/multi_index/*.ipynb
      - section: Dimension reduction
        contents:
          - auto: "api/reduction/*.ipynb"
          - section: Selecting columns
            contents: api/reduction/sparse/*.ipynb
      - section: Multicategory SVMs
        contents: api/msvm/*.ipynb
      - section: Inference
        contents:
          - auto: "api/inference/*.ipynb"
          - section: Asymptotic theory
            contents: api/inference/asymptotic/*.ipynb
          - section: Score tests
            contents: api/inference/score/*.ipynb
          - section: Effects
            contents: api/inference/effects/*.ipynb
          - section: After selection
            contents: api/inference/selection/*.ipynb
      - section: Choosing the dimension
        contents: api/dimension/*.ipynb
      - section: Plots
        contents: api/plots/*.ipynb
      - section: Widgets
        contents: api/widgets/*.ipynb
      - section: Linear algebra
        contents: api/linalg/*.ipynb
      - section: Utilities
        contents: api/utils/*.ipynb
      - section: Data sets, metrics and sweeps
        contents: api/*.ipynb
      - text: "---"
      - contributing.ipynb
