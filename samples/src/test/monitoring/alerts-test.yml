# For promtool test rules.
rule_files: [../../../../monitoring/alerts.yml]
evaluation_interval: 15s
tests:
  - interval: 15s
    input_series:
      - {series: 'nativescope_findings{instance="a", rule="handle-leak", severity="warning"}', values: 0x3 1x60}
      - {series: 'nativescope_findings{instance="a", rule="pin-leak", severity="info"}', values: 1x64}
      - {series: 'nativescope_findings{instance="a", rule="use-after-close", severity="warning"}', values: 0x7 1x56}
      - {series: 'nativescope_findings{instance="b", rule="native-crash", severity="warning"}', values: 0x7 1x56}
      - {series: 'nativescope_container_seconds_left{instance="a"}', values: 7200x7 600x56}
      - {series: 'nativescope_jvms{instance="b"}', values: 1x7 0x56}
      - {series: 'nativescope_findings{instance="c", rule="thread-leak", severity="warning"}', values: 0x3 1x3 0x56}
      - {series: 'nativescope_findings{instance="c", rule="out-of-memory", severity="warning"}', values: 0x11 1x52}
      - {series: 'nativescope_dead_jvms{instance="c", cause="out-of-memory"}', values: 0x11 1x52}
      - {series: 'nativescope_dead_jvms{instance="c", cause="killed"}', values: 0x11 1x52}
      - {series: 'nativescope_blind_jvms{instance="c", reason="silent"}', values: 0x7 1x56}
      - {series: 'nativescope_warning_sites{instance="a", rule="handle-leak", site="App.open(App.java:7)"}', values: _x3 50x60}
      - {series: 'nativescope_warning_sites{instance="b", rule="handle-leak", site="Other.open(Other.java:9)"}', values: 50x64}
    alert_rule_test:
      - eval_time: 3m
        alertname: NativeLeak
        exp_alerts:
          - exp_labels: {instance: a, rule: handle-leak, severity: warning}
            exp_annotations:
              summary: a has a handle-leak, at App.open(App.java:7)
              description: Run nativescope report on its recordings to see the stacks.
    promql_expr_test:
      - {eval_time: 45s, expr: 'count by (alertname) (ALERTS)', exp_samples: []}
      - {eval_time: 105s, expr: 'count by (alertname) (ALERTS{alertstate="firing"})', exp_samples: []}
      - eval_time: 3m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="NativeLeak"}', value: 1}
          - {labels: '{alertname="NativeFault"}', value: 1}
          - {labels: '{alertname="NativeCrash"}', value: 1}
      - eval_time: 13m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="NativeLeak"}', value: 1}
          - {labels: '{alertname="NativeFault"}', value: 1}
          - {labels: '{alertname="NativeCrash"}', value: 1}
          - {labels: '{alertname="ContainerWillRunOutOfMemory"}', value: 1}
          - {labels: '{alertname="NativescopeSeesNothing"}', value: 1}
          - {labels: '{alertname="JvmOutOfMemory"}', value: 1}
          - {labels: '{alertname="JvmKilled"}', value: 1}
          - {labels: '{alertname="NativescopeIsBlind"}', value: 1}
