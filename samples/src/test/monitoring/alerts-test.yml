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
    promql_expr_test:
      - {eval_time: 45s, expr: 'count by (alertname) (ALERTS)', exp_samples: []}
      - eval_time: 1m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="NativeLeak"}', value: 1}
      - eval_time: 13m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="NativeLeak"}', value: 1}
          - {labels: '{alertname="NativeFault"}', value: 1}
          - {labels: '{alertname="NativeCrash"}', value: 1}
          - {labels: '{alertname="ContainerWillRunOutOfMemory"}', value: 1}
          - {labels: '{alertname="NativescopeSeesNothing"}', value: 1}
