# For `promtool test rules`.
rule_files: [../../deploy/monitoring/alerts.yml]
tests:
  - name: a failover raises nothing, and a lasting outage one alert for the cluster
    interval: 15s
    input_series:
      - series: troupe_cluster_unavailable_regions{job="troupe", instance="a"}
        values: 0 0 4 0x20 2x20
      - series: troupe_cluster_unavailable_regions{job="troupe", instance="b"}
        values: 0 0 4 0x20 1x20
    alert_rule_test:
      - {eval_time: 1m, alertname: TroupeRegionsUnavailable, exp_alerts: []}
      - eval_time: 8m
        alertname: TroupeRegionsUnavailable
        exp_alerts:
          - exp_labels: {job: troupe, severity: critical}
            exp_annotations: {summary: "Regions that nobody serves: 2."}

  - name: only the server's own failures count as failing requests
    interval: 1m
    input_series:
      - series: troupe_operation_duration_seconds_count{job="troupe", instance="a", operation="put"}
        values: 0+6000x30
      - series: troupe_operation_errors_total{job="troupe", instance="a", operation="put", cause="bad_request"}
        values: 0+3000x30
      - series: troupe_operation_errors_total{job="troupe", instance="a", operation="put", cause="busy"}
        values: 0x15 600+600x14
    alert_rule_test:
      - {eval_time: 14m, alertname: TroupeRequestsFailing, exp_alerts: []}
      - eval_time: 29m
        alertname: TroupeRequestsFailing
        exp_alerts:
          - exp_labels: {job: troupe, instance: a, severity: warning}
            exp_annotations: {summary: a refuses or loses 10% of its operations.}
