# For `promtool test rules`. In each case the site `well` has no cause for an alert, and the site `ill` has.
rule_files: [../../examples/monitoring/alerts.yaml]
tests:
  - name: a controller that is gone
    interval: 1m
    input_series:
      - {series: 'up{job="podwave", instance="gone"}', values: 0x30}
      - {series: 'up{job="podwave", instance="well"}', values: 1x30}
      - {series: 'podwave_controller_running{instance="well"}', values: 1x30}
      - {series: 'podwave_controller_running{instance="ill"}', values: 0x30}
      - {series: 'podwave_rollout_state{instance="well", rollout="a", state="running"}', values: 1x30}
      - {series: 'podwave_rollout_state{instance="ill", rollout="a", state="running"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodwaveDown", instance="gone"}', value: 1}
          - {labels: '{alertname="PodwaveNoController", instance="ill"}', value: 1}
  - name: a rollout in trouble, as opposed to one that a person has paused or aborted
    interval: 1m
    input_series:
      - {series: 'podwave_rollout_state{instance="well", rollout="a", state="paused"}', values: 1x30}
      - {series: 'podwave_rollout_paused_by_person{instance="well", rollout="a"}', values: 1x30}
      - {series: 'podwave_rollout_state{instance="well", rollout="b", state="aborted"}', values: 1x30}
      - {series: 'podwave_rollout_halts{instance="well", rollout="b"}', values: 1x30}
      - {series: 'podwave_rollout_stalled_seconds{instance="well", rollout="a"}', values: 0x30}
      - {series: 'podwave_rollout_state{instance="ill", rollout="a", state="paused"}', values: 1x30}
      - {series: 'podwave_rollout_paused_by_person{instance="ill", rollout="a"}', values: 0x30}
      - {series: 'podwave_rollout_state{instance="ill", rollout="b", state="aborted"}', values: 0x30}
      - {series: 'podwave_rollout_halts{instance="ill", rollout="b"}', values: 1x30}
      - {series: 'podwave_rollout_stalled_seconds{instance="ill", rollout="a"}', values: 1000+60x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodwaveRolloutPaused", instance="ill"}', value: 1}
          - {labels: '{alertname="PodwaveRolloutHalted", instance="ill"}', value: 1}
          - {labels: '{alertname="PodwaveRolloutStalled", instance="ill"}', value: 1}
  - name: slow pods, a lost pod, and a change by hand
    interval: 1m
    input_series:
      - {series: 'podwave_rollout_state{instance="well", rollout="a", state="running"}', values: 1x30}
      - {series: 'podwave_pod_time_seconds{instance="well", rollout="a", percentile="90"}', values: 3500x30}
      - {series: 'podwave_pod_time_seconds{instance="well", rollout="a", percentile="99"}', values: 9000x30}
      - {series: 'podwave_pod_time_target_seconds{instance="well"}', values: 7200x30}
      - {series: 'podwave_quarantined_pods{instance="well"}', values: 0x30}
      - {series: 'podwave_outside_changes_total{instance="well"}', values: 4x30}
      - {series: 'podwave_rollout_state{instance="ill", rollout="a", state="running"}', values: 1x30}
      - {series: 'podwave_pod_time_seconds{instance="ill", rollout="a", percentile="90"}', values: 7300x30}
      - {series: 'podwave_pod_time_target_seconds{instance="ill"}', values: 7200x30}
      - {series: 'podwave_quarantined_pods{instance="ill"}', values: 1x30}
      - {series: 'podwave_outside_changes_total{instance="ill"}', values: 4x10 5x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodwavePodTimeOverTarget", instance="ill"}', value: 1}
          - {labels: '{alertname="PodwavePodQuarantined", instance="ill"}', value: 1}
          - {labels: '{alertname="PodwaveOutsideChange", instance="ill"}', value: 1}
