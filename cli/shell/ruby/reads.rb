module Troupe
  # Turns the options of get, scan, count and the aggregates into requests.
  module Reads
    # These say how HBase may do its work. Any read here satisfies them.
    HINTS = %w[
      ATTRIBUTES CONSISTENCY REGION_REPLICA_ID ISOLATION_LEVEL READ_TYPE CACHE MAX_RESULT_SIZE
    ].freeze

    CELLS = (%w[COLUMN COLUMNS TIMESTAMP TIMERANGE VERSIONS FILTER CACHE_BLOCKS] + HINTS).freeze
    RANGE = %w[STARTROW STOPROW ROWPREFIXFILTER].freeze
    SCAN = (CELLS + RANGE + %w[LIMIT REVERSED RAW BATCH ALLOW_PARTIAL_RESULTS]).freeze
    DISPLAY = %w[FORMATTER FORMATTER_CLASS MAXLENGTH].freeze

    BYTES_CLASSES = %w[org.apache.hadoop.hbase.util.Bytes Bytes].freeze
    CONVERTED_COLUMN = /\A(.*):(?:c\((.+)\)\.(\w+)|(to[A-Z]\w*))\z/m

    class << self
      # The qualifier is nil for a whole family, and may hold colons.
      def column(text)
        family, colon, qualifier = Check.text(text, 'a column').partition(':')
        { family: family, qualifier: colon.empty? ? nil : qualifier }
      end

      # As `column`, but a last part such as :toLong names a converter.
      def converted_column(text)
        parts = column(text)
        found = parts[:qualifier]&.include?(':') && CONVERTED_COLUMN.match(parts[:qualifier])
        return parts unless found

        check_converter_class(found[2])
        parts.merge(qualifier: found[1], converter: found[3] || found[4])
      end

      def cells(table, options, columns = [])
        check_hints(options)
        columns = [columns, options['COLUMN'], options['COLUMNS']].flatten.compact
        from, to = time_range(options)
        { table: Check.table(table), columns: columns.map { |text| converted_column(text) },
          from: from, to: to, versions: options.integer('VERSIONS', 1), filter: filter(options),
          cache_blocks: options.flag('CACHE_BLOCKS') }
      end

      def scan(table, options)
        cells(table, options).merge(
          start: options.text('STARTROW'), stop: options.text('STOPROW'),
          prefix: options.text('ROWPREFIXFILTER'), reversed: options.flag('REVERSED'),
          raw: options.flag('RAW'), allow_partial: options.flag('ALLOW_PARTIAL_RESULTS'),
          limit: positive(options, 'LIMIT'), batch: positive(options, 'BATCH')
        )
      end

      def display(options)
        check_converter_class(options.text('FORMATTER_CLASS'))
        length = options.integer('MAXLENGTH', -1)
        { formatter: options.text('FORMATTER'), max_length: length == -1 ? nil : length }
      end

      # HBase passes these to coprocessors, and reads its own settings from names like _ttl.
      def check_attributes(options)
        own = (options.hash_of('ATTRIBUTES') || {}).keys.find do |name|
          name.to_s.start_with?('_') || name.to_s == 'VISIBILITY'
        end
        raise Failure, "the attribute #{own} is one of HBase's own and is not served" if own
      end

      private

      # Zero or less is no limit.
      def positive(options, name)
        number = options.integer(name)
        number if number && number > 0
      end

      def filter(options)
        filter = options['FILTER']
        return filter if filter.nil? || filter.is_a?(String)

        Check.refuse('FILTER', "a string such as \"PrefixFilter('a')\"", filter)
      end

      def time_range(options)
        options.at_most_one_of('TIMESTAMP', 'TIMERANGE')
        stamp = options.stamp('TIMESTAMP')
        return [stamp, stamp == LATEST_TIMESTAMP ? stamp : stamp + 1] if stamp
        return [] unless (range = options['TIMERANGE'])

        Check.refuse('TIMERANGE', '[FROM, TO]', range) unless range.is_a?(Array) && range.size == 2
        from, to = range.map { |bound| Check.stamp(bound, 'a bound of TIMERANGE') }
        Check.refuse('TIMERANGE', '[FROM, TO] with the earlier time first', range) if to < from
        [from, to]
      end

      def check_converter_class(name)
        return if name.nil? || BYTES_CLASSES.include?(name)

        raise Failure, "the converter class #{name} is Java and cannot be loaded; use one of " \
                       "Bytes's own, such as toLong (see help 'get')"
      end

      def check_hints(options)
        check_attributes(options)
        options.choice('CONSISTENCY', %w[STRONG TIMELINE])
        options.choice('ISOLATION_LEVEL', %w[READ_COMMITTED READ_UNCOMMITTED])
        options.choice('READ_TYPE', %w[DEFAULT STREAM PREAD])
        options.integer('CACHE')
        options.integer('MAX_RESULT_SIZE')
        replica = options.integer('REGION_REPLICA_ID') || 0
        Check.refuse('REGION_REPLICA_ID', '0, as the shell reads primaries', replica) if replica > 0
      end
    end
  end
end
