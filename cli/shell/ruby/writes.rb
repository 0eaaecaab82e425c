module Troupe
  # Sends the changes of put, incr, append, delete and deleteall.
  module Writes
    DELETE_BATCH = 1000

    class << self
      # Of a command's last two arguments, the one before the options may be left out.
      def optional_and_options(optional, options)
        return [optional, options || {}] unless optional.is_a?(Hash)

        [nil, optional.merge(Check.hash_of(options || {}, 'the options'))]
      end

      # Returns the new value after an increment or an append.
      def cell(change, table, row, column, value, given, stamp = nil)
        options = Options.new(given, %w[TTL ATTRIBUTES])
        Reads.check_attributes(options)
        Server.request(:write, Reads.column(column).merge(
          table: Check.table(table), row: row.to_s, change: change, value: value.to_s,
          stamp: checked_stamp(stamp), time_to_live: options.integer('TTL', 0)
        ))
      end

      def delete(table, row, column, stamp, given, all_versions)
        stamp, given = optional_and_options(stamp, given)
        Reads.check_attributes(Options.new(given, %w[ATTRIBUTES]))
        request = { table: Check.table(table), stamp: checked_stamp(stamp) }
        request.merge!(marker(column, all_versions, request[:stamp]))
        return delete_rows(request, row) if row.is_a?(Hash)

        Server.request(:write, request.merge(row: row.to_s))
        nil
      end

      private

      def checked_stamp(stamp)
        stamp.nil? ? nil : Check.stamp(stamp, 'the timestamp')
      end

      # A family has no newest version, so without a stamp all of its cells go.
      def marker(column, all_versions, stamp)
        return { change: :delete_row } if column.nil? || column == ''

        parts = Reads.column(column)
        if parts[:qualifier]
          parts.merge(change: all_versions ? :delete_column : :delete_version)
        else
          whole = all_versions || stamp.nil? || stamp == LATEST_TIMESTAMP
          parts.merge(change: whole ? :delete_family : :delete_family_version)
        end
      end

      def delete_rows(request, given)
        options = Options.new(given, %w[ROWPREFIXFILTER CACHE])
        prefix = Check.text(options['ROWPREFIXFILTER'], 'ROWPREFIXFILTER')
        batch_size = options.integer('CACHE', 1) || DELETE_BATCH
        request = request.merge(prefix: prefix, columns: [], batch_size: batch_size)
        rows = Server.request(:delete_rows, request)
        Output.row_count(rows) if Shell.at_terminal?
      end
    end
  end
end
