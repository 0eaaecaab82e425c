module Troupe
  class Commands
    group 'ddl'

    command "create 'TABLE', FAMILY, ...[, {TABLE OPTIONS}]", <<~HELP
      Creates a table. A family is a name, or a hash with NAME and attributes such as VERSIONS,
      TTL (seconds), COMPRESSION, METADATA and CONFIGURATION. A hash without NAME gives the table's
      attributes, and its first regions: SPLITS, SPLITS_FILE, or NUMREGIONS with SPLITALGO
      (HexStringSplit, DecimalStringSplit or UniformSplit).

        create 'users', 'info'
        create 'ns:events', {NAME => 'e', VERSIONS => 3, TTL => 86400}, SPLITS => ['g', 'p']
        create 'hashed', 'f', {NUMREGIONS => 16, SPLITALGO => 'HexStringSplit'}
    HELP
    def create(table, *arguments)
      Server.request(:create_table, SchemaChange.new(table).create(arguments).request)
      Output.line("Created table #{table}")
      get_table(table)
    end

    command "alter 'TABLE', CHANGE, ...", <<~HELP
      Adds, changes or deletes families and attributes, while the table serves. All the changes are
      made, or none.

        alter 'users', NAME => 'info', VERSIONS => 5
        alter 'users', 'delete' => 'old_family'
        alter 'users', READONLY => true, METADATA => {'team' => 'web'}
        alter 'users', METHOD => 'table_att_unset', NAME => 'READONLY'
    HELP
    def alter(table, *changes)
      alter_async(table, *changes)
      Output.line('Updating all regions with the new schema...')
      alter_status(table)
    end

    command "alter_async 'TABLE', CHANGE, ...",
            'As alter, without the report. It too returns when the change is made.'
    def alter_async(table, *changes)
      change = SchemaChange.new(table, Server.table(table)).alter(changes)
      Server.request(:alter_table, change.request)
    end

    command "alter_status 'TABLE'", 'Shows how many regions have the current schema.'
    def alter_status(table)
      entry = Server.table(table)
      count = entry['splits'].size + 1
      Output.line(entry['enabled'] ? "#{count}/#{count} regions updated." : 'All regions updated.')
      Output.line('Done.')
    end

    command "clone_table_schema 'TABLE', 'NEW TABLE'[, KEEP_SPLITS]", <<~HELP
      Creates an empty table like another, with the same regions unless KEEP_SPLITS is false.
    HELP
    def clone_table_schema(table, new_table, keep_splits = true)
      entry = Server.table(table)
      splits = Check.flag(keep_splits, 'KEEP_SPLITS') ? entry['splits'] : []
      request = SchemaChange.new(new_table, entry).request
      Server.request(:create_table, request.merge(splits: splits))
    end

    command "describe 'TABLE'", "Shows a table's families and attributes."
    def describe(table)
      entry = Server.table(table)
      name = Check.table(table)
      Output.line("Table #{name} is #{entry['enabled'] ? 'ENABLED' : 'DISABLED'}")
      Output.line(Description.table(name, entry['attributes']))
      Output.line('COLUMN FAMILIES DESCRIPTION')
      entry['families'].each do |family|
        Output.line(Description.family(family))
        Output.line
      end
      Output.row_count(entry['families'].size)
    end

    command "desc 'TABLE'", 'Short for describe.'
    alias desc describe

    command "list ['PATTERN']", <<~HELP
      Lists the tables whose whole name matches a regular expression, and returns their names.

        list 'ns:.*'
    HELP
    def list(pattern = '.*')
      Output.listing('TABLE', Server.table_names(pattern))
    end

    command "exists 'TABLE'", 'Tells whether a table exists.'
    def exists(table)
      found = Server.exists?(table)
      Output.line("Table #{Check.table(table)} does #{'not ' unless found}exist")
      found
    end

    command "get_table 'TABLE'", 'Returns a reference to a table; see table_help.'
    def get_table(table)
      Hbase::Table.new(Native.table_name(Check.table(table)))
    end

    command "is_enabled 'TABLE'", 'Tells whether a table serves reads and writes.'
    def is_enabled(table)
      Output.answer(Server.enabled?(table))
    end

    command "is_disabled 'TABLE'", 'Tells whether a table is disabled.'
    def is_disabled(table)
      Output.answer(!Server.enabled?(table))
    end

    command "enable 'TABLE'", 'Makes a disabled table serve again.'
    def enable(table)
      Server.request(:enable_table, table: Check.table(table)) unless Server.enabled?(table)
    end

    command "disable 'TABLE'",
            'Stops a table from serving, as drop and restore_snapshot need. Its data stays.'
    def disable(table)
      Server.request(:disable_table, table: Check.table(table)) if Server.enabled?(table)
    end

    command "drop 'TABLE'", 'Deletes a disabled table and its data.'
    def drop(table)
      Server.request(:drop_table, table: Check.table(table))
    end

    { 'enable' => 'enabled', 'disable' => 'disabled', 'drop' => 'dropped' }.each do |verb, done|
      command "#{verb}_all 'PATTERN'", <<~HELP
        Runs #{verb} on the tables that list 'PATTERN' shows, if the next line of input is y.
      HELP
      define_method("#{verb}_all") do |pattern|
        tables = Server.table_names(pattern)
        next Output.line("No tables matched the regex #{pattern}") if tables.empty?

        tables.each { |table| Output.line(table) }
        next unless Output.confirm?("#{verb.capitalize} the above #{tables.size} tables")

        count = Bulk.count_successes(tables) { |table| send(verb, table) }
        Output.line("#{count} tables successfully #{done}")
      end
    end

    command 'show_filters', "Lists the filters that a FILTER string can name; see help 'scan'."
    def show_filters
      Native.filter_names.each { |name| Output.line(name) }
      nil
    end
  end

  module Bulk
    # Reports each failure and goes on.
    def self.count_successes(names)
      names.count do |name|
        Native.check_interrupt
        yield name
        true
      rescue Failure => e
        Shell.report(e.message)
      end
    end
  end
end
