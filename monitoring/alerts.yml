# Prometheus alerts for `nativescope watch --metrics`. Name this file under rule_files.
groups:
  - name: nativescope
    interval: 15s
    rules:
      # A trend can be judged wrongly for a few snapshots, so it must hold before anybody is called.
      - alert: NativeLeak
        expr: nativescope_findings{severity="warning", rule=~".*-leak|heap-growth|untracked-native-growth|allocator-retention"} > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          # The lines are not labels of the alert, which would start its wait anew each time that they change.
          summary: &withLines >-
            {{ with $labels.service }}{{ . }} on {{ end }}{{ $labels.instance }} has a {{ $labels.rule }}
            {{- range printf "sum by (site) (nativescope_warning_sites{job=%q, instance=%q, service=%q, rule=%q})"
            $labels.job $labels.instance $labels.service $labels.rule | query | sortByLabel "site" }}, at {{ .Labels.site }}{{ end }}
          description: "Run nativescope report on its recordings to see the stacks."

      - alert: NativeFault
        expr: nativescope_findings{severity="warning", rule!~".*-leak|heap-growth|untracked-native-growth|allocator-retention|native-crash|out-of-memory"} > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: *withLines
          description: "Run nativescope report on its recordings to see the stacks."

      - alert: NativeCrash
        expr: nativescope_findings{severity="warning", rule="native-crash"} > 0
        for: 15s
        labels:
          severity: critical
        annotations:
          summary: "A JVM at {{ $labels.instance }} has crashed"
          description: "Run nativescope report on its recordings to see the signal and the stacks."

      - alert: JvmOutOfMemory
        expr: >-
          sum without (rule, severity) (nativescope_findings{severity="warning", rule="out-of-memory"}) > 0
          or sum without (cause) (nativescope_dead_jvms{cause="out-of-memory"}) > 0
        for: 15s
        labels:
          severity: critical
        annotations:
          summary: "A JVM at {{ $labels.instance }} has run out of memory"
          description: "Run nativescope report on its recordings to see the line that held most."

      - alert: JvmKilled
        expr: nativescope_dead_jvms{cause="killed"} > 0
        for: 15s
        labels:
          severity: warning
        annotations:
          summary: "A JVM at {{ $labels.instance }} has died suddenly"
          description: "Run nativescope report on its recordings to see what led up to it."

      - alert: ContainerWillRunOutOfMemory
        expr: nativescope_container_seconds_left < 3600
        for: 2m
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

      - alert: NativescopeIsBlind
        expr: nativescope_blind_jvms{reason!="dropped"} > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "A JVM at {{ $labels.instance }} is not seen whole: {{ $labels.reason }}"
          description: "A fault could go unseen. The output of nativescope watch says why."
