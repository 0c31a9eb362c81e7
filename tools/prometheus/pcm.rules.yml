# SPDX-License-Identifier: GPL-2.0
# Example rules for what "pcmdump --format prometheus" exports.
groups:
  - name: pcm-recording
    rules:
      - record: instance:pcm_package_watts:rate5m
        expr: sum by (instance) (rate(pcm_package_joules_total{kind="socket"}[5m]))
      - record: instance:pcm_mem_bytes:rate5m
        expr: sum by (instance) (rate(pcm_mem_bytes_total{kind="socket"}[5m]))
      # A ratio of rates, not a mean of ratios
      - record: instance:pcm_instructions_per_cycle:ratio_rate5m
        expr: >
          sum by (instance) (rate(pcm_instructions_total{kind="socket"}[5m]))
          / (sum by (instance) (rate(pcm_cycles_total{kind="socket"}[5m])) > 0)

  - name: pcm-alerts
    rules:
      - alert: PcmNearThrottling
        expr: pcm_thermal_headroom_celsius{kind="socket"} < 5
        for: 5m
        annotations:
          summary: Socket {{ $labels.socket }} is within 5 degrees of throttling
      - alert: PcmCounterUnavailable
        expr: pcm_status{status=~"taken|faulty"}
        for: 15m
        annotations:
          summary: "{{ $labels.metric }} is {{ $labels.status }}; run pcmdump check"
      - alert: PcmSkippingTicks
        expr: rate(pcm_sampler_skipped_ticks_total[10m]) * pcm_sampler_interval_seconds > 0.1
        for: 15m
        annotations:
          summary: Over a tenth of the ticks are skipped; lengthen the interval
      - alert: PcmStale
        expr: >
          time() - pcm_sampler_last_sample_timestamp_seconds
          > 3 * pcm_sampler_interval_seconds + 300
        # After a suspend, the file is old until its next interval ends.
        for: 2m
        annotations:
          summary: pcmdump has stopped updating its file
