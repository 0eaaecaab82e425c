module Troupe
  class Commands
    group 'snapshots'

    command "snapshot 'TABLE', 'SNAPSHOT'[, {TTL => SECONDS, SKIP_FLUSH => true}]", <<~HELP
      Keeps a table as it is now, without copying its data. After TTL the snapshot is deleted.
    HELP
    def snapshot(table, name, given = nil)
      options = Options.new(given || {}, %w[TTL SKIP_FLUSH])
      request = { table: Check.table(table), snapshot: Check.text(name, 'the snapshot'),
                  time_to_live: [options.integer('TTL', -1) || 0, 0].max,
                  skip_flush: options.flag('SKIP_FLUSH'), owner: Native.identity['user'] }
      Server.request(:take_snapshot, request)
      given && [given] # As HBase's shell does.
    end

    command "clone_snapshot 'SNAPSHOT', 'NEW TABLE'[, {RESTORE_ACL => true}]",
            'Creates a table from a snapshot, without copying its data.'
    def clone_snapshot(name, table, options = {})
      with_grants = Options.new(options, %w[RESTORE_ACL]).flag('RESTORE_ACL')
      Check.text(name, 'the snapshot')
      Server.request(:clone_snapshot, snapshot: name, table: Check.table(table),
                                      with_grants: with_grants)
    rescue Failure => e
      raise e unless e.code == Server::NAMESPACE_NOT_FOUND

      namespace = Server.namespace_of(table)
      raise Failure, "Unknown namespace: #{namespace}! Use list_namespace to see them."
    end

    command "restore_snapshot 'SNAPSHOT'[, {RESTORE_ACL => true}]", <<~HELP
      Puts a disabled table back as it was, which loses all later writes. A table that has been
      dropped is created again. RESTORE_ACL adds the grants that it had.
    HELP
    def restore_snapshot(name, options = {})
      with_grants = Options.new(options, %w[RESTORE_ACL]).flag('RESTORE_ACL')
      found = Server.catalog['snapshots'].find { |snapshot| snapshot['name'] == name }
      raise Server.failure(Server::SNAPSHOT_NOT_FOUND, snapshot: name) unless found

      Server.request(:restore_snapshot, snapshot: name, table: found['table'],
                                        with_grants: with_grants)
    end

    command "delete_snapshot 'SNAPSHOT'",
            'Deletes a snapshot. Tables that were cloned from it stay.'
    def delete_snapshot(name)
      Server.request(:drop_snapshot, snapshot: Check.text(name, 'the snapshot'))
    end

    command "list_snapshots ['PATTERN']",
            'Lists the snapshots whose whole name matches, and returns their names.'
    def list_snapshots(pattern = '.*')
      list_table_snapshots('.*', pattern)
    end

    command "list_table_snapshots 'TABLE PATTERN'[, 'PATTERN']",
            'As list_snapshots, for the tables that match.'
    def list_table_snapshots(table_pattern, pattern = '.*')
      names = Snapshots.show(table_pattern, pattern)
      Output.row_count(names.size)
      names
    end

    command "delete_all_snapshot 'PATTERN'",
            'Deletes the snapshots that match, if the next line of input is y.'
    def delete_all_snapshot(pattern)
      delete_table_snapshots('.*', pattern)
    end

    command "delete_table_snapshots 'TABLE PATTERN'[, 'PATTERN']",
            'As delete_all_snapshot, for the tables that match.'
    def delete_table_snapshots(table_pattern, pattern = '.*')
      names = Snapshots.show(table_pattern, pattern)
      return Output.line("No snapshots matched the regex #{pattern}") if names.empty?
      return unless Output.confirm?("Delete the above #{names.size} snapshots")

      deleted = Bulk.count_successes(names) { |name| delete_snapshot(name) }
      Output.line("#{deleted} snapshots successfully deleted.")
    end
  end

  module Snapshots
    # Returns their names.
    def self.show(table_pattern, pattern)
      snapshots = Server.snapshots(table_pattern, pattern)
      Output.heading('SNAPSHOT', 'TABLE + CREATION TIME')
      snapshots.map do |snapshot|
        created = Time.from_milliseconds(snapshot['created']).strftime('%Y-%m-%d %H:%M:%S %z')
        Output.columns(snapshot['name'], "#{snapshot['table']} (#{created})")
        snapshot['name']
      end
    end
  end
end
