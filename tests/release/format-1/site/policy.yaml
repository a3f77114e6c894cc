# Bolder than the defaults, so that a lab rollout is short.
format: 1
waves:
  - {name: canary, pods: 1, per: platform, bake: 10m}
  - {name: half, up_to: 50%, bake: 10m}
  - {name: rest, up_to: 100%}
limits: {out_of_service: 50%, failed_pods: 2%}
pod: {min_healthy_gpus: 88%}
gates:
  stress: {sustained: 5m, pulse: 2m}
