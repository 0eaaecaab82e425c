module Troupe
  # A peer is a hash of name, address, enabled, all, namespaces, tables and missed. With `all`, its
  # namespaces and tables are those that it does not take.
  module Peers
    UNSERVED = {
      'ENDPOINT_CLASSNAME' => 'Troupe cannot load Java classes',
      'CONFIG' => "a peer's settings go in a file on each node",
      'DATA' => "a peer's settings go in a file on each node"
    }.freeze

    class << self
      def all
        Server.request(:peers)
      end

      def name_of(id)
        id.is_a?(Integer) ? id.to_s : Check.text(id, "the peer's id")
      end

      def find(id)
        all.find { |peer| peer['name'] == name_of(id) } ||
          raise(Failure, "peer '#{name_of(id)}' does not exist; see list_peers")
      end

      def namespaces_in(given)
        [given].flatten.compact.map { |name| Check.text(name, 'each namespace') }
      end

      def tables_in(given)
        Check.hash_of(given || {}, 'the tables').map do |table, families|
          [Server.short_name(Check.table(table)),
           [families].flatten.compact.map { |family| Check.text(family, 'each family') }]
        end.to_h
      end

      def tables_text(peer)
        peer['tables'].map do |table, families|
          families.empty? ? table : "#{table}:#{families.join(',')}"
        end.join(';')
      end

      # Yields the peer to change its choice, which must be one of exclusions or not.
      def choose(id, excluding)
        peer = find(id)
        if peer['all'] != excluding
          raise Failure, "first run set_peer_replicate_all '#{peer['name']}', #{excluding}"
        end

        yield peer
        Server.request(:alter_peer, peer)
      end

      # No families stand for all of a table's.
      def append_tables(chosen, added)
        added.each do |table, families|
          whole = families.empty? || chosen[table] == []
          chosen[table] = whole ? [] : (chosen[table] || []) | families
        end
      end

      def remove_tables(chosen, removed)
        removed.each do |table, families|
          raise Failure, "the peer does not list table #{table}" unless chosen.key?(table)
          if chosen[table].empty? && !families.empty?
            raise Failure, "the peer lists all of table #{table}; remove it with no families"
          end

          chosen[table] = families.empty? ? [] : chosen[table] - families
          chosen.delete(table) if chosen[table].empty?
        end
      end

      def set_scope(table, scope)
        changes = Server.table(table)['families'].map do |family|
          { 'NAME' => family['name'], 'REPLICATION_SCOPE' => scope }
        end
        Commands.new.alter_async(table, *changes)
      end
    end
  end

  class Commands
    group 'replication'

    command "add_peer 'ID', CLUSTER_KEY => 'ADDRESS'[, OPTION => VALUE, ...]", <<~HELP
      Sends the changes of the families with REPLICATION_SCOPE => 1 to another Troupe cluster, or
      to a Kafka topic. NAMESPACES and TABLE_CFS narrow the choice, and STATE may be 'DISABLED'.

        add_peer 'west', CLUSTER_KEY => 'west1:7710,west2:7710'
        add_peer 'bus', CLUSTER_KEY => 'kafka://broker:9092/changes', TABLE_CFS => {'users' => []}
    HELP
    def add_peer(id, given)
      options = Options.new(given, %w[CLUSTER_KEY STATE NAMESPACES TABLE_CFS SERIAL] +
                                   Peers::UNSERVED.keys)
      Peers::UNSERVED.each do |name, reason|
        raise Failure, "the option #{name} is not served: #{reason}" if options.key?(name)
      end
      options.flag('SERIAL')
      Server.request(:add_peer,
                     name: Peers.name_of(id),
                     address: Check.text(options['CLUSTER_KEY'], 'CLUSTER_KEY'),
                     enabled: options.choice('STATE', %w[ENABLED DISABLED]) != 'DISABLED',
                     all: !options.key?('NAMESPACES') && !options.key?('TABLE_CFS'),
                     namespaces: Peers.namespaces_in(options['NAMESPACES']),
                     tables: Peers.tables_in(options['TABLE_CFS']))
    end

    {
      'remove_peer' => 'Forgets a peer, and how far it has come.',
      'disable_peer' => "Stops sending to a peer. Its changes wait, within each table's limits.",
      'enable_peer' => 'Sends to a peer again, and clears the note that it has missed changes.'
    }.each do |name, help|
      command "#{name} 'ID'", help
      define_method(name) { |id| Server.request(name.to_sym, name: Peers.name_of(id)) }
    end

    command 'list_peers', 'Lists the peers, and the tables of which they have missed changes.'
    def list_peers
      Output.line(' PEER_ID CLUSTER_KEY STATE REPLICATE_ALL NAMESPACES TABLE_CFS')
      peers = Peers.all
      peers.each do |peer|
        mark = peer['all'] ? '!' : ''
        choices = [peer['namespaces'].join(';'), Peers.tables_text(peer)]
        fields = [peer['name'], peer['address'], peer['enabled'] ? 'ENABLED' : 'DISABLED',
                  peer['all']] + choices.map { |text| text.empty? ? '-' : mark + text }
        Output.line(" #{fields.join(' ')}")
        Output.line("   MISSED changes of #{peer['missed'].join(', ')}") if peer['missed'].any?
      end
      Output.row_count(peers.size)
      nil
    end

    command "get_peer_config 'ID'", "Shows a peer's address."
    def get_peer_config(id)
      Output.line(" Cluster Key #{Peers.find(id)['address']}")
    end

    command 'list_peer_configs', "Shows each peer's address."
    def list_peer_configs
      Peers.all.each do |peer|
        Output.line(" PeerId #{peer['name']}")
        get_peer_config(peer['name'])
      end
      nil
    end

    command "show_peer_tableCFs 'ID'", 'Shows the tables and families that a peer is limited to.'
    def show_peer_tableCFs(id)
      peer = Peers.find(id)
      Output.answer(peer['all'] ? '' : Peers.tables_text(peer))
    end

    command "set_peer_replicate_all 'ID', true|false", <<~HELP
      With true, a peer takes all but what is excluded; with false, only what is listed. Either
      list must be empty to change it.
    HELP
    def set_peer_replicate_all(id, all)
      peer = Peers.find(id)
      all = Check.flag(all, 'the flag')
      if all != peer['all'] && !(peer['namespaces'].empty? && peer['tables'].empty?)
        raise Failure, "first remove the peer's namespaces and tables; see list_peers"
      end

      Server.request(:alter_peer, peer.merge('all' => all))
    end

    { '' => 'takes', 'exclude_' => 'does not take' }.each do |kind, verb|
      excluding = !kind.empty?
      { 'set' => 'Sets', 'append' => 'Adds to', 'remove' => 'Removes from' }.each do |edit, does|
        command "#{edit}_peer_#{kind}namespaces 'ID', ['NAMESPACE', ...]",
                "#{does} the namespaces that a peer #{verb}."
        define_method("#{edit}_peer_#{kind}namespaces") do |id, given = nil|
          names = Peers.namespaces_in(given)
          Peers.choose(id, excluding) do |peer|
            kept = edit == 'set' ? [] : peer['namespaces']
            peer['namespaces'] = edit == 'remove' ? kept - names : kept | names
          end
        end

        command "#{edit}_peer_#{kind}tableCFs 'ID', {'TABLE' => ['FAMILY', ...], ...}",
                "#{does} the tables that a peer #{verb}. No families stand for all."
        define_method("#{edit}_peer_#{kind}tableCFs") do |id, given = nil|
          tables = Peers.tables_in(given)
          Peers.choose(id, excluding) do |peer|
            peer['tables'] = {} if edit == 'set'
            Peers.send(edit == 'remove' ? :remove_tables : :append_tables, peer['tables'], tables)
          end
        end
      end
    end

    command "enable_table_replication 'TABLE'",
            'Gives each family REPLICATION_SCOPE => 1. Create the table on the peers yourself.'
    def enable_table_replication(table)
      Peers.set_scope(table, 1)
      Output.line("The replication of table '#{Check.table(table)}' successfully enabled")
    end

    command "disable_table_replication 'TABLE'", 'Gives each family REPLICATION_SCOPE => 0.'
    def disable_table_replication(table)
      Peers.set_scope(table, 0)
      Output.line("The replication of table '#{Check.table(table)}' successfully disabled")
    end

    command "list_replicated_tables ['PATTERN']", 'Lists the families that have a change feed.'
    def list_replicated_tables(pattern = '.*')
      Output.heading('TABLE:COLUMNFAMILY', 'ReplicationType')
      names = Server.table_names(pattern).flat_map do |table|
        fed = Server.table(table)['families'].reject do |family|
          family['attributes'].fetch('REPLICATION_SCOPE', '0') == '0'
        end
        fed.map { |family| "#{table}:#{family['name']}" }
      end
      names.each { |name| Output.columns(name, 'GLOBAL') }
      Output.row_count(names.size)
      nil
    end
  end
end
