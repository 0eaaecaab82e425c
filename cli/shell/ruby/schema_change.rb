module Troupe
  # Applies the arguments of create and alter to a schema. Nothing is sent until all are understood.
  class SchemaChange
    FAMILY_OPTIONS = (%w[NAME METADATA CONFIGURATION] + Attributes::FAMILY.keys).freeze
    TABLE_OPTIONS = (%w[METHOD METADATA CONFIGURATION] + Attributes::TABLE.keys).freeze
    SPLIT_OPTIONS = %w[SPLITS SPLITS_FILE NUMREGIONS SPLITALGO].freeze
    METHODS = %w[table_att delete table_att_unset table_conf_unset].freeze
    MAX_REGIONS = 100_000

    def initialize(table, schema = { 'families' => [], 'attributes' => {} })
      @table = Check.table(table)
      @families = schema['families'].map { |family| [family['name'], family] }.to_h
      @attributes = schema['attributes']
      @splits = nil
    end

    def request
      { table: @table, families: @families.values, attributes: @attributes, splits: @splits || [] }
    end

    def create(arguments)
      each_hash(arguments) do |given|
        if Options.has?(given, 'NAME')
          change_family(given, true)
        else
          options = table_options(given, SPLIT_OPTIONS)
          options.choice('METHOD', %w[table_att])
          change_table(options)
          choose_splits(options)
        end
      end
      if @families.empty?
        raise Failure, "a table needs a column family, as in create '#{@table}', 'f'"
      end

      self
    end

    def alter(arguments)
      if arguments.empty?
        raise Failure, "alter needs a change after the table's name; see help 'alter'"
      end

      each_hash(arguments) do |given|
        method = given.find { |key, _| Options.name_of(key) == 'METHOD' }&.last
        if given.key?('delete') || given.key?(:delete)
          options = Options.new(given, %w[delete DELETE], "'delete'")
          remove('delete', options['delete'] || options['DELETE'])
        elsif method && Check.choice(method, 'METHOD', METHODS) != 'table_att'
          options = Options.new(given, %w[METHOD NAME], "METHOD => '#{method}'")
          remove(method.to_s.downcase, options['NAME'])
        elsif !method && Options.has?(given, 'NAME')
          change_family(given, false)
        else
          change_table(table_options(given, []))
        end
      end
      self
    end

    private

    def each_hash(arguments)
      arguments.flatten.compact.each do |argument|
        argument = { 'NAME' => argument } if argument.is_a?(String)
        unless argument.is_a?(Hash)
          Check.refuse('each argument', "a family's name or a hash", argument)
        end
        yield argument
      end
    end

    def refuse_misplaced(given, names, fix)
      misplaced = names.find { |name| Options.has?(given, name) }
      raise Failure, "#{misplaced} #{fix}" if misplaced
    end

    def table_options(given, further)
      refuse_misplaced(given, Attributes::FAMILY.keys,
                       "belongs to a family; put it in one hash with NAME => 'family'")
      Options.new(given, TABLE_OPTIONS + further, 'a table')
    end

    def change_table(options)
      Attributes.apply(options, Attributes::TABLE, @attributes)
      Attributes.merge(options, 'CONFIGURATION', @attributes)
    end

    def change_family(given, creating)
      refuse_misplaced(given, Attributes::TABLE.keys + SPLIT_OPTIONS,
                       'belongs to the table; put it in a hash of its own, ' \
                       "after {NAME => 'family'}")
      options = Options.new(given, FAMILY_OPTIONS, 'a family')
      name = Check.text(options['NAME'], 'NAME')
      if creating && @families.delete(name)
        Output.line("Family '#{name}' already exists, the old one will be replaced")
      end
      family = (@families[name] ||= { 'name' => name, 'attributes' => {}, 'configuration' => {} })
      Attributes.apply(options, Attributes::FAMILY, family['attributes'])
      Attributes.merge(options, 'CONFIGURATION', family['configuration'])
    end

    def remove(method, names)
      from, what = method == 'delete' ? [@families, 'family'] : [@attributes, 'attribute']
      [names].flatten.each do |name|
        next if from.delete(Check.text(name, 'NAME'))

        raise Failure, "table #{@table} has no #{what} '#{name}'; see describe '#{@table}'"
      end
    end

    def choose_splits(options)
      return if SPLIT_OPTIONS.none? { |name| options.key?(name) }
      raise Failure, 'the split keys are given twice; keep one' if @splits

      options.at_most_one_of('SPLITS', 'SPLITS_FILE', 'NUMREGIONS')
      options.at_most_one_of('SPLITS', 'SPLITS_FILE', 'SPLITALGO')
      path = options.text('SPLITS_FILE')
      keys = path ? read_splits(path) : options['SPLITS']
      return @splits = even_splits(options) unless keys

      Check.refuse('SPLITS', "a list such as ['g', 'n']", keys) unless keys.is_a?(Array)
      @splits = keys.map { |key| Native.unescape(Check.text(key, 'a split key')) }
    end

    def read_splits(path)
      unless File.file?(path)
        raise Failure, "the SPLITS_FILE '#{path}' does not exist, or is no file"
      end

      File.open(path, &:read).split("\n").map(&:chomp)
    end

    def even_splits(options)
      count = options.integer('NUMREGIONS', 2)
      algorithm = options.text('SPLITALGO')
      unless count && algorithm
        raise Failure, "NUMREGIONS and SPLITALGO go together, as in SPLITALGO => 'HexStringSplit'"
      end

      Check.refuse('NUMREGIONS', "at most #{MAX_REGIONS}", count) if count > MAX_REGIONS
      name = algorithm.delete_prefix('org.apache.hadoop.hbase.util.RegionSplitter$')
      case Check.choice(name, 'SPLITALGO', %w[HexStringSplit DecimalStringSplit UniformSplit])
      when 'HexStringSplit' then number_splits(count, 16**8, '%08x')
      when 'DecimalStringSplit' then number_splits(count, 10**8, '%08d')
      else uniform_splits(count)
      end
    end

    def number_splits(count, range, layout)
      (1...count).map { |index| format(layout, range.div(count) * index) }
    end

    # Multiples of 2**64 / count, in two halves because integers have 63 bits.
    def uniform_splits(count)
      high, rest = (1 << 32).divmod(count)
      low = (rest << 32).div(count)
      (1...count).map do |index|
        [high * index + (low * index >> 32), low * index & 0xFFFFFFFF].pack('NN')
      end
    end
  end
end
