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
      raise Failure, "a table needs a column family, as in create '#{@table}', 'f'" if @families.empty?

      self
    end

    def alter(arguments)
      raise Failure, "alter needs a change after the table's name; see help 'alter'" if arguments.empty?

      each_hash(arguments) do |given|
        method = given.find { |key, _| Options.name_of(key) == 'METHOD' }&.last
        if given.key?('delete') || given.key?(:delete)
          options = Options.new(given, %w[delete DELETE], "'delete'")
          remove('delete', options['delete'] || options['DELETE'])
        elsif method && Check.choice(method, 'METHOD', METHODS) != 'table_att'
          remove(method.to_s.downcase, Options.new(given, %w[METHOD NAME], "METHOD => '#{method}'")['NAME'])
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
        Check.refuse('each argument', "a family's name or a hash", argument) unless argument.is_a?(Hash)
        yield argument
      end
    end

    def refuse_misplaced(given, names, fix)
      misplaced = names.find { |name| Options.has?(given, name) }
      raise Failure, "#{misplaced} #{fix}" if misplaced
    end

    def table_options(given, further)
      refuse_misplaced(given, Attributes::FAMILY.keys, "belongs to a family; put it in one hash with NAME => 'family'")
      Options.new(given, TABLE_OPTIONS + further, 'a table')
    end

    def change_table(options)
      Attributes.apply(options, Attributes::TABLE, @attributes)
      Attributes.merge(options, 'CONFIGURATION', @attributes)
    end

    def change_family(given, creating)
      refuse_misplaced(given, Attributes::TABLE.keys + SPLIT_OPTIONS,
                       "belongs to the table; put it in a hash of its own, after {NAME => 'family'}")
      options = Options.new(given, FAMILY_OPTIONS, 'a family')
      name = Check.text(options['NAME'], 'NAME')
      Output.line("Family '#{name}' already exists, the old one will be replaced") if creating && @families.delete(name)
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

      options.at_most_one_of('SPLITS', 'SPLITS_FILE', options.key?('SPLITALGO') ? 'SPLITALGO' : 'NUMREGIONS')
      keys = options.key?('SPLITS_FILE') ? read_splits(options.text('SPLITS_FILE')) : options['SPLITS']
      return @splits = even_splits(options) unless keys

      Check.refuse('SPLITS', "a list such as ['g', 'n']", keys) unless keys.is_a?(Array)
      @splits = keys.map { |key| Native.unescape(Check.text(key, 'a split key')) }
    end

    def read_splits(path)
      raise Failure, "the SPLITS_FILE '#{path}' does not exist, or is no file" unless File.file?(path)

      File.open(path, &:read).split("\n").map(&:chomp)
    end

    def even_splits(options)
      count = options.integer('NUMREGIONS', 2)
      algorithm = options.text('SPLITALGO')
      raise Failure, "NUMREGIONS and SPLITALGO go together, as in SPLITALGO => 'HexStringSplit'" unless count && algorithm

      Check.refuse('NUMREGIONS', "at most #{MAX_REGIONS}", count) if count > MAX_REGIONS
      name = algorithm.delete_prefix('org.apache.hadoop.hbase.util.RegionSplitter$')
      case Check.choice(name, 'SPLITALGO', %w[HexStringSplit DecimalStringSplit UniformSplit])
      when 'HexStringSplit' then (1...count).map { |index| format('%08x', (1 << 32).div(count) * index) }
      when 'DecimalStringSplit' then (1...count).map { |index| format('%08d', (10**8).div(count) * index) }
      else uniform_splits(count)
      end
    end

    # Multiples of 2**64 / count, in two halves because integers have 63 bits.
    def uniform_splits(count)
      high, rest = (1 << 32).divmod(count)
      low = (rest << 32).div(count)
      (1...count).map { |index| [high * index + (low * index >> 32), low * index & 0xFFFFFFFF].pack('NN') }
    end
  end
end
