module Hbase
  # A table reference: t.scan is scan with the table's name.
  class Table
    attr_reader :name

    def initialize(name)
      @name = name
    end

    Troupe::Commands::ALL.each do |command, entry|
      next unless entry.usage.start_with?("#{command} 'TABLE'", "#{command} 'TABLE OR REGION'")

      define_method(command) { |*arguments| Troupe::Shell.run(command, [@name] + arguments) }
    end

    def get_all_columns
      Troupe::Server.table(@name)['families'].map { |family| "#{family['name']}:" }
    end

    def help(command = 'table_help')
      command == 'table_help' ? Troupe::Commands.new.table_help : Troupe::Help.show(command.to_s)
    end

    def to_s
      "Hbase::Table - #{@name}"
    end
    alias inspect to_s
  end
end
