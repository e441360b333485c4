# Prometheus alerts for `nativescope watch --metrics`. Name this file under rule_files.
groups:
  - name: nativescope
    interval: 15s
    rules:
      # A warning already rests on a trend or on a fault, so there is nothing more to wait for.
      - alert: NativeLeak
        expr: nativescope_findings{severity="warning", rule=~".*-leak|untracked-native-growth|allocator-retention"} > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has a {{ $labels.rule }}"
          description: "Run nativescope report on its recordings to see the line."

      - alert: NativeFault
        expr: nativescope_findings{severity="warning", rule!~".*-leak|untracked-native-growth|allocator-retention|native-crash"} > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has a {{ $labels.rule }}"
          description: "Run nativescope report on its recordings to see the line."

      - alert: NativeCrash
        expr: nativescope_findings{severity="warning", rule="native-crash"} > 0
        labels:
          severity: critical
        annotations:
          summary: "A JVM at {{ $labels.instance }} has crashed"
          description: "Run nativescope report on its recordings to see the signal and the stacks."

      - alert: ContainerWillRunOutOfMemory
        expr: nativescope_container_seconds_left < 3600
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} reaches its memory limit in {{ $value | humanizeDuration }}"
          description: "Run nativescope report on its recordings to see what is growing."

      - alert: NativescopeSeesNothing
        expr: nativescope_jvms == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "No JVM is recording at {{ $labels.instance }}"
          description: "The other alerts cannot fire. Check that the agent's out= is the folder that watch follows."
