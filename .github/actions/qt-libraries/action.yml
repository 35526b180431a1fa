name: Qt's system libraries
description: Installs them on Linux, where the set-up would otherwise ask first, since a runner is not root.
runs:
  using: composite
  steps:
    - if: runner.os == 'Linux'
      shell: bash
      working-directory: packaging
      run: |
        sudo apt-get update
        python3 -c 'import environment; print(*environment.missing_packages())' | xargs sudo apt-get install -y
