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
    description: Whether the suite is an ordinary OpenCL program, whose result, time and kernels are judged
    default: "false"
  prepare:
    description: With `record`, a shell command that runs before each run of the program, untimed
  arguments:
    description: The suite's arguments, parted by blanks and quoted as for xargs
  base:
    description: The branch or revision whose merge base is the base
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  shard:
    description: The part of the suite to judge, as 1/4
  "on":
    description: Commands that each reach a machine to measure on, one to a line, as `ssh board`
  spread:
    description: As the flag `--spread` of `clgate gate`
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
  comment:
    description: Whether a failing gate writes a comment on the pull request, which later runs update
    default: "false"
  token:
    description: The token that writes the comment
    default: ${{ github.token }}
  allow-forks:
    description: Whether code from a fork may run on a self-hosted runner
    default: "false"
runs:
  using: composite
  steps:
    - id: clgate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci/prepare" key >>"$GITHUB_OUTPUT"'
    - id: cache
      uses: actions/cache/restore@v6
      with:
        key: ${{ steps.clgate.outputs.key }}
        path: ${{ steps.clgate.outputs.folder }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci/prepare" ready'
    # Before the gate, which may fail, and which runs the pull request's code.
    - if: ${{ steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        key: ${{ steps.clgate.outputs.key }}
        path: ${{ steps.clgate.outputs.folder }}
    - shell: bash
      run: 'CLGATE=$RUNNER_TEMP/clgate/clgate OUTCOME=$RUNNER_TEMP/clgate.outcome "$GITHUB_ACTION_PATH/scripts/ci/gate"'
      env:
        DEVICE: ${{ inputs.device }}
        SUITE: ${{ inputs.suite }}
        BUILD: ${{ inputs.build }}
        RECORD: ${{ inputs.record }}
        PREPARE: ${{ inputs.prepare }}
        ARGUMENTS: ${{ inputs.arguments }}
        BASE: ${{ inputs.base }}
        SHARD: ${{ inputs.shard }}
        "ON": ${{ inputs.on }}
        SPREAD: ${{ inputs.spread }}
        CHANGED_ONLY: ${{ inputs.changed-only }}
        THRESHOLD: ${{ inputs.threshold }}
        BUDGET: ${{ inputs.budget }}
        UNDECIDED: ${{ inputs.undecided }}
        VERDICT: ${{ inputs.verdict }}
        ALLOW_FORKS: ${{ inputs.allow-forks }}
        FROM_FORK: ${{ github.event.pull_request != null && github.event.pull_request.head.repo.full_name != github.repository }}
    # A step of its own, so that the token is not in the measured code's environment.
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request != null }}
      shell: bash
      run: 'OUTCOME=$RUNNER_TEMP/clgate.outcome SEEN=$RUNNER_TEMP/clgate.subjects "$GITHUB_ACTION_PATH/scripts/ci/comment"'
      env:
        TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        # What is gated, and where. The target is left out of the base, since it may move between runs.
        SUBJECT: >-
          ${{ toJSON(github.workflow) }} ${{ github.job }} ${{ strategy.job-index }}
          ${{ toJSON(inputs.suite) }} ${{ toJSON(inputs.arguments) }} ${{ toJSON(inputs.shard) }}
          ${{ toJSON(inputs.build) }} ${{ toJSON(inputs.record) }} ${{ toJSON(inputs.prepare) }}
          ${{ toJSON(inputs.device) }} ${{ toJSON(inputs.on) }}
          ${{ inputs.base != github.base_ref && inputs.base != github.event.pull_request.base.sha && inputs.base }}
