module Troupe
  # Schemas as `describe` prints them.
  module Description
    # HBase shows these by their bare names, and all others under METADATA.
    TABLE_KEYWORDS = %w[
      COPIES DURABILITY ERASURE_CODING_POLICY FEED_SIZE FEED_TTL IS_META MAX_FILESIZE
      MEMSTORE_FLUSHSIZE PRIORITY READONLY REGION_REPLICATION
    ].freeze
    MOB_KEYWORDS = %w[IS_MOB MOB_COMPACT_PARTITION_POLICY MOB_THRESHOLD].freeze

    SIZES = %w[BLOCKSIZE MAX_FILESIZE MEMSTORE_FLUSHSIZE].freeze
    SIZE_UNITS = { 'TB' => 2**40, 'GB' => 2**30, 'MB' => 2**20, 'KB' => 2**10, 'B' => 1 }.freeze
    TIME_UNITS = { 'DAY' => 86_400, 'HOUR' => 3600, 'MINUTE' => 60, 'SECOND' => 1 }.freeze

    class << self
      def table(name, attributes)
        return name if attributes.empty?

        "#{name}, {TABLE_ATTRIBUTES => {#{entries(attributes, TABLE_KEYWORDS).join(', ')}}}"
      end

      def family(family)
        defaults = Attributes::FAMILY.select { |_, definition| definition['always_described'] }
        attributes = defaults.transform_values { |definition| definition['default'] }
        attributes.merge!(family['attributes'])
        all = ["NAME => '#{family['name']}'"] + entries(attributes, defaults.keys + MOB_KEYWORDS)
        "{#{(all + group('CONFIGURATION', family['configuration'])).join(', ')}}"
      end

      private

      def entries(attributes, keywords)
        present = keywords.select { |name| attributes.key?(name) }
        present.map { |name| "#{name} => '#{value(name, attributes[name])}'" } +
          group('METADATA', attributes.reject { |name, _| keywords.include?(name) })
      end

      def group(title, pairs)
        return [] if pairs.empty?

        shown = pairs.map { |name, text| "'#{name}' => '#{Native.printable(text)}'" }
        ["#{title} => {#{shown.join(', ')}}"]
      end

      def value(name, text)
        return interval(text.to_i) if name == 'TTL'

        SIZES.include?(name) ? size(text.to_i) : Native.printable(text)
      end

      def size(bytes)
        return "#{bytes} B" if bytes < 1024

        "#{bytes} B (#{terms(bytes, SIZE_UNITS).map(&:join).join(' ')})"
      end

      def interval(seconds)
        return 'FOREVER' if seconds == Java::HConstants::FOREVER
        return counted(seconds, 'SECOND') if seconds < 60

        words = terms(seconds, TIME_UNITS).map { |count, unit| counted(count, unit) }
        "#{seconds} SECONDS (#{words.join(' ')})"
      end

      def counted(count, unit)
        "#{count} #{unit}#{'S' unless count == 1}"
      end

      def terms(quantity, units)
        all = units.map do |unit, factor|
          count, quantity = quantity.divmod(factor)
          [count, unit]
        end
        all.reject { |count, _| count == 0 }
      end
    end
  end
end
