# A stability sprint, with a quarter of the fleet out at once. The benchmarks use it.
format: 1

waves:
  - {name: canary, pods: 1, per: platform, bake: 30m}
  - {name: early, up_to: 2%, bake: 30m}
  - {name: tenth, up_to: 10%, bake: 15m}
  - {name: rest, up_to: 100%}

limits:
  out_of_service: 25%
  per_label: {power: 50%, cooling: 50%}
  failed_pods: 2%
  upload: 25Gbit/s
  ramp: 5MW/min

pod: {min_healthy_gpus: 88%}

gates:
  stress: {sustained: 5m, pulse: 2m}
  performance: {tolerate: 2%, on_fail: pause}
  interruptions: {on_fail: pause}
