name: clgate
description: Gate a pull request's OpenCL kernels against its merge base, for speed and for output
inputs:
  device:
    description: gpu, cpu, or part of a GPU's name. There is no default, so that a dead GPU cannot pass on the CPU
    required: true
  suite:
    description: A workload file, a folder of them, the binary that `build` makes, or with `record` any program
    required: true
  build:
    description: The shell command that builds the suite; workload files need none
  record:
    description: Whether the suite is an ordinary OpenCL program, which is recorded and replayed
    default: "false"
  arguments:
    description: The suite's arguments, parted by blanks and quoted as for xargs
  base:
    description: The branch or revision whose merge base is the base
    default: ${{ github.base_ref }}
  shard:
    description: The part of the suite to judge, as 1/4
  changed-only:
    description: Whether cases that are identical on both sides are left out, and not even run once
    default: "false"
  threshold:
    description: The slowdown that must fail, as 5%
  budget:
    description: The time after which open cases are undecided, as 5m
  undecided:
    description: fail or warn
  verdict:
    description: The JSON file to write, for `clgate merge`
  allow-forks:
    description: Whether code from a fork may run on a self-hosted runner
    default: "false"
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/build" clgate clgate-bench'
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci/gate"'
      env:
        DEVICE: ${{ inputs.device }}
        SUITE: ${{ inputs.suite }}
        BUILD: ${{ inputs.build }}
        RECORD: ${{ inputs.record }}
        ARGUMENTS: ${{ inputs.arguments }}
        BASE: ${{ inputs.base }}
        SHARD: ${{ inputs.shard }}
        CHANGED_ONLY: ${{ inputs.changed-only }}
        THRESHOLD: ${{ inputs.threshold }}
        BUDGET: ${{ inputs.budget }}
        UNDECIDED: ${{ inputs.undecided }}
        VERDICT: ${{ inputs.verdict }}
        ALLOW_FORKS: ${{ inputs.allow-forks }}
        FROM_FORK: ${{ github.event.pull_request != null && github.event.pull_request.head.repo.full_name != github.repository }}
