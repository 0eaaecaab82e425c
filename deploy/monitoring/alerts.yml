# Prometheus rules for nodes scraped as the job `troupe`. docs/operations.md explains each alert.
groups:
  - name: troupe
    rules:
      - alert: TroupeNodeDown
        expr: up{job="troupe"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."

      - alert: TroupeRegionsUnavailable
        expr: max by (job) (troupe_cluster_unavailable_regions) > 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "Regions that nobody serves: {{ $value }}."

      - alert: TroupeNoCoordinator
        expr: sum by (job) (troupe_coordinator) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No node is the coordinator, so nothing fails over.

      - alert: TroupeZooKeeperUnreachable
        expr: sum by (job) (troupe_zookeeper_unreachable) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Nodes that cannot reach ZooKeeper: {{ $value }}."

      - alert: TroupeDataDamaged
        expr: sum by (job, instance) (increase(troupe_operation_errors_total{cause="data_damaged"}[10m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Requests to {{ $labels.instance }} have met damaged data."

      - alert: TroupeRegionsUnderReplicated
        expr: max by (job) (troupe_cluster_under_replicated_regions) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Regions with too few copies in sync: {{ $value }}."

      - alert: TroupeRequestsFailing
        expr: >
          sum by (job, instance) (rate(troupe_operation_errors_total{cause=~"busy|outcome_unknown"}[5m]))
          / sum by (job, instance) (rate(troupe_operation_duration_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses or loses {{ $value | humanizePercentage }} of its operations."

      - alert: TroupeSlowDisk
        expr: >
          histogram_quantile(0.99,
            sum by (job, instance, le) (rate(troupe_log_sync_duration_seconds_bucket[5m]))) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One in a hundred log syncs on {{ $labels.instance }} takes {{ $value | humanizeDuration }}."

      - alert: TroupeCompactionBehind
        expr: troupe_compaction_backlog > 16
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Compactions waiting on {{ $labels.instance }}: {{ $value }}."

      - alert: TroupeReadingFromDisk
        expr: >
          rate(troupe_block_cache_misses_total[10m]) > 10
          and rate(troupe_block_cache_misses_total[10m]) > 0.05 * rate(troupe_block_cache_hits_total[10m])
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "The data in use on {{ $labels.instance }} no longer fits in its memory."

      - alert: TroupeLoopStalls
        expr: increase(troupe_loop_stalls_total[10m]) > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Requests on {{ $labels.instance }} are often held up by a busy event loop."

      - alert: TroupeRestarting
        expr: changes(process_start_time_seconds{job="troupe"}[30m]) > 2
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has started {{ $value }} times in half an hour."

      - alert: TroupePeerBehind
        expr: max by (job, peer) (troupe_peer_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The peer {{ $labels.peer }} is {{ $value | humanizeDuration }} behind."

      - alert: TroupePeerMissedChanges
        expr: max by (job, peer) (troupe_peer_missed_tables) > 0
        labels: {severity: critical}
        annotations:
          summary: "The peer {{ $labels.peer }} has missed changes."
