name: mooney-teach
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - hatchling
  - editables
  - anywidget>=0.9
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.6,<5
  - matplotlib-base>=3.10.7
  - numpy>=2.1
  - pandas>=2.2.2
  - pillow>=11.3
  - pillow-heif>=1.0
  - plotly>=6.1
  - scikit-image>=0.26
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - trimesh>=4.6
  # To test the lessons: pytest notebooks
  - nbval
  - pytest
  - pip:
      - jupyterlab-deck>=0.2
