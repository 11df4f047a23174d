# From the root of the checkout: conda env create -f environment.yml && conda activate ppialign
name: ppialign
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  # pyproject.toml is the one list of libraries; pip takes them from there.
  - pip:
      - .
