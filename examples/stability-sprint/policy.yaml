# For a lab of five pods. A real fleet wants more waves, longer bakes and a smaller share out of service.
format: 1

waves:
  - {name: canary, pods: 1, per: platform, bake: 10m}
  - {name: rest, up_to: 100%}

limits: {out_of_service: 60%, failed_pods: 0}
pod: {min_healthy_gpus: 88%}

gates:
  stress: {sustained: 5m, pulse: 2m}
