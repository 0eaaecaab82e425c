module Troupe
  # Requests to the server, with its commonest errors put in the words of HBase's shell.
  module Server
    # As in protocol/model/error.hpp.
    TABLE_NOT_FOUND = 103
    TABLE_EXISTS = 104
    TABLE_DISABLED = 105
    TABLE_NOT_DISABLED = 106
    NAMESPACE_NOT_FOUND = 110
    SNAPSHOT_NOT_FOUND = 113

    # Views of the catalog, which only HBase's own protocol serves.
    SYSTEM_TABLES = %w[hbase:meta hbase:namespace].freeze

    class << self
      # Errors are reported as being about the request's `table`, `namespace` or `snapshot`.
      def request(name, fields = {})
        if SYSTEM_TABLES.include?(fields[:table])
          raise Failure, "#{fields[:table]} is a read-only view for HBase's clients; in this " \
                         'shell use list, list_namespace and list_regions'
        end
        Native.send(name, fields)
      rescue Failure => e
        raise failure(e.code, fields) || e
      end

      def failure(code, fields)
        table = fields[:table]
        message =
          case code
          when TABLE_NOT_FOUND
            "Unknown table #{short_name(table)}! Use list to see the tables."
          when TABLE_EXISTS
            "Table already exists: #{short_name(table)}! Choose another name."
          when TABLE_DISABLED
            "Table #{table} is disabled! Run enable '#{table}' first."
          when TABLE_NOT_DISABLED
            "Table #{table} should be disabled! Run disable '#{table}' first."
          when SNAPSHOT_NOT_FOUND
            "Unknown snapshot #{fields[:snapshot]}! Use list_snapshots to see them."
          when NAMESPACE_NOT_FOUND
            namespace = fields[:namespace] || namespace_of(table)
            "Unknown namespace #{namespace}! Use list_namespace to see them."
          end
        Failure.new(message, code) if message
      end

      def short_name(table)
        table.to_s.delete_prefix('default:')
      end

      def namespace_of(table)
        table.to_s.include?(':') ? table.split(':').first : 'default'
      end

      def catalog
        request(:catalog)
      end

      def table(name)
        request(:table, table: Check.table(name))
      end

      def exists?(name)
        SYSTEM_TABLES.include?(name) || !table(name).nil?
      rescue Failure => e
        e.code == TABLE_NOT_FOUND ? false : raise(e)
      end

      def enabled?(name)
        SYSTEM_TABLES.include?(name) || table(name)['enabled']
      end

      def table_names(pattern = '.*')
        pattern = Regexp.from(pattern)
        names = catalog['tables'].map { |table| "#{table['namespace']}:#{table['qualifier']}" }
        matching = names.select do |name|
          pattern.match_whole?(name) || pattern.match_whole?(short_name(name))
        end
        matching.sort.map { |name| short_name(name) }
      end

      def namespace(name)
        catalog['namespaces'][Check.text(name, 'the namespace')] ||
          raise(failure(NAMESPACE_NOT_FOUND, namespace: name))
      end

      def snapshot_names
        catalog['snapshots'].map { |snapshot| snapshot['name'] }
      end

      def snapshots(table_pattern, name_pattern)
        tables = Regexp.from(table_pattern)
        names = Regexp.from(name_pattern)
        catalog['snapshots'].select do |snapshot|
          tables.match_whole?(snapshot['table']) && names.match_whole?(snapshot['name'])
        end
      end
    end
  end
end
