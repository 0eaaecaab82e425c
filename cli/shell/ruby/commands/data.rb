module Troupe
  class Commands
    group 'dml'

    command "put 'TABLE', 'ROW', 'COLUMN', VALUE[, TIMESTAMP][, {TTL => MILLISECONDS}]", <<~'HELP'
      Writes a cell. A number is stored as its text; Bytes.toBytes(7) gives eight bytes.

        put 'users', 'u1', 'info:name', 'Ada'
        put 'users', "u\x00\xFF", 'info:seen', 'yes', '2024-05-01T13:30', {TTL => 60000}
    HELP
    def put(table, row, column, value, timestamp = nil, options = nil)
      timestamp, options = Writes.optional_and_options(timestamp, options)
      Writes.cell(:put, table, row, column, value, options, timestamp)
      nil
    end

    command "get 'TABLE', 'ROW'[, 'COLUMN', ...][, {OPTIONS}]", <<~HELP
      Shows a row. A column is 'family' or 'family:qualifier', and may end in a converter: toString,
      toLong, toInt, toShort, toDouble, toFloat, toBigDecimal, toBoolean, toHex or toStringBinary.

        COLUMNS    a column, or a list of them
        VERSIONS   how many versions of each cell
        TIMESTAMP  only cells of exactly this time: milliseconds, or a time as it is printed
        TIMERANGE  [FROM, TO], without TO itself
        FILTER     see help 'scan'
        FORMATTER  a converter for all columns
        MAXLENGTH  cuts each value to this many characters

        get 'users', 'u1', 'info:name', 'info:visits:toLong'
        get 'users', 'u1', {VERSIONS => 3, FORMATTER => 'toString'}
    HELP
    def get(table, row, *columns)
      given = columns.last.is_a?(Hash) ? columns.pop : {}
      options = Options.new(given, Reads::CELLS + Reads::DISPLAY)
      request = Reads.cells(table, options, columns).merge(Reads.display(options))
      request[:row] = row.to_s
      Output.heading('COLUMN', 'CELL')
      Output.row_count(Server.request(:print_get, request))
    end

    command "scan 'TABLE'[, {OPTIONS}]", <<~HELP
      Shows rows in the order of their keys. It takes the options of get, and these:

        STARTROW, STOPROW  the first key, and the key to stop before
        ROWPREFIXFILTER    only keys that start with this
        LIMIT              at most this many rows
        REVERSED           from the highest key down
        RAW                also delete markers and the cells that they hide
        BATCH              breaks rows into pieces of this many cells

      A FILTER joins filters (see show_filters) with AND, OR, SKIP and WHILE. A comparator is
      binary:, binaryprefix:, substring:, regexstring: or regexstringnocase:.

        scan 'users', {ROWPREFIXFILTER => 'u', COLUMNS => ['info:name'], LIMIT => 10}
        scan 'users', FILTER => "SingleColumnValueFilter('info', 'town', =, 'binary:Oslo')"
        scan 'users', FILTER => "PrefixFilter('u1') AND ValueFilter(!=, 'substring:test')"
    HELP
    def scan(table, options = {})
      options = Options.new(options, Reads::SCAN + Reads::DISPLAY)
      request = Reads.scan(table, options).merge(Reads.display(options))
      Output.heading('ROW', 'COLUMN+CELL')
      Output.row_count(Server.request(:print_scan, request))
    end

    command "delete 'TABLE', 'ROW', 'COLUMN'[, TIMESTAMP]", <<~HELP
      Deletes one version of a cell, the newest unless TIMESTAMP names another, which uncovers the
      one before. With a family for COLUMN, deletes its cells of that time, or all of them.
    HELP
    def delete(table, row, column, timestamp = nil, options = nil)
      Writes.delete(table, row, Check.text(column, 'the column'), timestamp, options, false)
    end

    command "deleteall 'TABLE', 'ROW'[, 'COLUMN'[, TIMESTAMP]]", <<~HELP
      Deletes every version, up to TIMESTAMP, of a column, a family or (with no COLUMN, or '') the
      row. A hash in place of ROW selects rows by prefix; CACHE is how many go in one request.

        deleteall 'users', 'u1'
        deleteall 'users', {ROWPREFIXFILTER => 'test-'}, 'info:name'
    HELP
    def deleteall(table, row, column = nil, timestamp = nil, options = nil)
      Writes.delete(table, row, column, timestamp, options, true)
    end

    command "incr 'TABLE', 'ROW', 'COLUMN'[, AMOUNT][, {TTL => MILLISECONDS}]", <<~HELP
      Adds AMOUNT, or 1, to a counter: a cell of eight bytes, which starts at 0.
    HELP
    def incr(table, row, column, amount = nil, options = nil)
      amount, options = Writes.optional_and_options(amount, options)
      bytes = Bytes.toBytes(Check.integer(amount || 1, 'the amount'))
      counter = Writes.cell(:increment, table, row, column, bytes, options)
      Output.line("COUNTER VALUE = #{Bytes.toLong(counter)}")
    end

    command "get_counter 'TABLE', 'ROW', 'COLUMN'", 'Shows a counter that incr has written.'
    def get_counter(table, row, column)
      parts = Reads.column(column)
      parts[:qualifier] ||= ''
      bytes = Server.request(:get_value, table: Check.table(table), row: row.to_s, columns: [parts])
      return Output.line('No counter found at specified coordinates') unless bytes
      if bytes.size != 8
        raise Failure, "#{column} holds #{bytes.size} bytes and a counter has 8; read it with get"
      end

      Output.line("COUNTER VALUE = #{Bytes.toLong(bytes)}")
    end

    command "append 'TABLE', 'ROW', 'COLUMN', VALUE[, {TTL => MILLISECONDS}]",
            "Adds bytes to the end of a cell's value."
    def append(table, row, column, value, options = {})
      joined = Writes.cell(:append, table, row, column, value, options)
      Output.line("CURRENT VALUE = #{Native.printable(joined)}")
    end

    command "get_splits 'TABLE'", "Shows and returns the keys at which a table's regions meet."
    def get_splits(table)
      keys = Server.table(table)['splits'].map { |key| Native.printable(key) }
      Output.line("Total number of splits = #{keys.size + 1}")
      keys.each { |key| Output.line(key) }
    end

    { 'truncate' => false, 'truncate_preserve' => true }.each do |name, keep_splits|
      regions = keep_splits ? 'the same regions' : 'one region'
      command "#{name} 'TABLE'", "Deletes a table's rows, and leaves it enabled with #{regions}."
      define_method(name) do |table|
        table = Check.table(table)
        Output.line("Truncating '#{table}' table (it may take a while):")
        if Server.enabled?(table)
          Output.line('Disabling table...')
          disable(table)
        end
        Output.line('Truncating table...')
        Server.request(:truncate_table, table: table, keep_splits: keep_splits)
      end
    end
  end
end
