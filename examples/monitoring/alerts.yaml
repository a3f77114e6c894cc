# Alerts on the /metrics of `podwave serve`, scraped as the job `podwave`.
groups:
  - name: podwave
    rules:
      - alert: PodwaveDown
        expr: up{job="podwave"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "podwave serve does not answer. Pods that it had drained stay so until it is back."
      - alert: PodwaveNoController
        expr: podwave_rollout_state{state="running"} == 1 and on (job, instance) podwave_controller_running == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Rollout {{ $labels.rollout }} has no controller, so nothing moves."
      # From the moment of the halt, while pods are still going back, until a later update begins.
      - alert: PodwaveRolloutHalted
        expr: >-
          podwave_rollout_halts > 0
          unless on (job, instance, rollout) podwave_rollout_state{state=~"aborted|rolled-back"} == 1
        labels: {severity: critical}
        annotations:
          summary: "Rollout {{ $labels.rollout }} has halted; `podwave status` says why."
      - alert: PodwaveRolloutPaused
        expr: podwave_rollout_state{state="paused"} == 1 and on (job, instance, rollout) podwave_rollout_paused_by_person == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Rollout {{ $labels.rollout }} waits for a person; see `podwave why`."
      - alert: PodwaveRolloutStalled
        expr: podwave_rollout_stalled_seconds > 1800
        labels: {severity: warning}
        annotations:
          summary: "Rollout {{ $labels.rollout }} has been held up for half an hour; see `podwave why`."
      - alert: PodwavePodTimeOverTarget
        expr: >-
          podwave_pod_time_seconds{percentile="90"} > on (job, instance) group_left podwave_pod_time_target_seconds
          and on (job, instance, rollout) podwave_rollout_state{state="running"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The P90 pod time of rollout {{ $labels.rollout }} is over its target; see `podwave report`."
      - alert: PodwavePodQuarantined
        expr: podwave_quarantined_pods > 0
        labels: {severity: warning}
        annotations:
          summary: "A whole pod is out of service; see `podwave quarantine list`."
      - alert: PodwaveOutsideChange
        expr: increase(podwave_outside_changes_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A device was changed, and not by podwave; see `podwave history changes --outcome outside`."
