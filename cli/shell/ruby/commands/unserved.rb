module Troupe
  # The commands of HBase's shell that this one lacks, and why.
  module Unserved
    REASONS = {
      "a peer always gets each row's changes in order" => %w[set_peer_serial],
      "a peer's bandwidth cannot be limited" => %w[set_peer_bandwidth],
      "a peer's settings are in a file on each node" => %w[update_peer_config],
      'Troupe has no quotas' => %w[
        set_quota list_quotas list_quota_table_sizes list_quota_snapshots list_snapshot_sizes
        enable_rpc_throttle disable_rpc_throttle enable_exceed_throttle_quota
        disable_exceed_throttle_quota
      ],
      'Troupe has no visibility labels' => %w[
        add_labels list_labels set_auths get_auths clear_auths set_visibility
      ],
      'Troupe has no server groups' => %w[
        list_rsgroups get_rsgroup add_rsgroup remove_rsgroup balance_rsgroup move_servers_rsgroup
        move_tables_rsgroup move_namespaces_rsgroup move_servers_tables_rsgroup
        move_servers_namespaces_rsgroup get_server_rsgroup get_table_rsgroup remove_servers_rsgroup
        rename_rsgroup alter_rsgroup_config show_rsgroup_config get_namespace_rsgroup
      ],
      'to forget a dead server for good, use troupe remove' => %w[clear_deadservers],
      'to stop the server, send it SIGTERM' => %w[stop_master stop_regionserver],
      'the server reads its settings when it starts' => %w[
        update_config update_all_config update_rsgroup_config
      ],
      'use unassign' => %w[close_region],
      'use list_regions' => %w[regioninfo],
      'use split and merge_region' => %w[normalize],
      'it works on a part of HBase that Troupe lacks' => %w[
        processlist zk_dump wal_roll hlog_roll hbck_chore_run catalogjanitor_run cleaner_chore_run
        trace clear_compaction_queues clear_block_cache list_procedures list_locks debug
        clear_slowlog_responses get_slowlog_responses get_largelog_responses flush_master_store
        change_sft change_sft_all list_unknownservers get_balancer_decisions get_balancer_rejections
      ]
    }.flat_map { |reason, names| names.map { |name| [name, reason] } }.to_h.freeze

    def self.refuse(name)
      raise Failure, "HBase's command #{name} is not served: #{REASONS[name]}"
    end
  end
end
