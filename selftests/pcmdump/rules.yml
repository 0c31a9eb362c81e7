# SPDX-License-Identifier: GPL-2.0
# For "promtool test rules"
rule_files: [../../tools/prometheus/pcm.rules.yml]
tests:
  - interval: 1m
    input_series:
      - series: pcm_package_joules_total{instance="a",kind="socket",socket="0"}
        values: 6000+6000x30
      - series: pcm_package_joules_total{instance="a",kind="socket",socket="1"}
        values: 3000+3000x30
      - series: pcm_package_joules_total{instance="a",kind="total"}
        values: 9000+9000x30
      - series: pcm_status{instance="a",metric="l3_misses",status="taken"}
        values: 1+0x30
      - series: pcm_status{instance="a",metric="ipc",status="partial"}
        values: 1+0x30
      - series: pcm_sampler_interval_seconds{instance="a"}
        values: 10+0x30
      - series: pcm_sampler_last_sample_timestamp_seconds{instance="a"}
        values: 0+60x10 600+0x20
    promql_expr_test:
      - expr: instance:pcm_package_watts:rate5m
        eval_time: 10m
        exp_samples:
          - labels: instance:pcm_package_watts:rate5m{instance="a"}
            value: 150
    alert_rule_test:
      - alertname: PcmCounterUnavailable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, metric: l3_misses, status: taken}
            exp_annotations: {summary: l3_misses is taken; run pcmdump check}
      - alertname: PcmStale
        eval_time: 12m
      - alertname: PcmStale
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a}
            exp_annotations: {summary: pcmdump has stopped updating its file}
  # The clock jumps, and one scrape comes before pcmdump has written again.
  - interval: 1m
    input_series:
      - series: pcm_sampler_interval_seconds{instance="a"}
        values: 10+0x30
      - series: pcm_sampler_last_sample_timestamp_seconds{instance="a"}
        values: 0+60x9 0 660+60x19
    alert_rule_test:
      - alertname: PcmStale
        eval_time: 10m
