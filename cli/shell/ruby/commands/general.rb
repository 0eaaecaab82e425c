module Troupe
  class Commands
    group 'general'

    command 'version', "Shows the server's version."
    def version
      Output.line("Troupe #{Servers.live.first['version']}")
    end

    command 'whoami', 'Shows the user that has logged in, or else runs this shell.'
    def whoami
      login = Server.request(:login)
      identity = Native.identity
      Output.line(login ? login['user'] : "#{identity['user']} (auth:SIMPLE)")
      Output.line("    groups: #{login ? login['groups'].join(', ') : identity['group']}")
    end

    command 'table_help', 'Explains table references.'
    def table_help
      Output.lines(<<~TEXT)
        create and get_table return a reference to the table. A command that starts with a table's
        name can be called on it, without the name:

          t = get_table 'users'
          t.put 'u1', 'info:name', 'Ada'
          t.scan LIMIT => 5
      TEXT
    end

    command 'is_in_maintenance_mode', 'Answers false: Troupe has no such mode.'
    def is_in_maintenance_mode
      Server.catalog
      Output.answer(false)
    end
  end

  module Help
    class << self
      def show(topic)
        groups = Commands::ALL.keys.group_by { |name| Commands::ALL[name].group }
        return overview(groups) if topic.nil?

        Unserved.refuse(topic) if Unserved::REASONS.key?(topic)
        names = Commands::ALL.key?(topic) ? [topic] : groups[topic]
        unless names
          hint = Spelling.suggestion(topic, Commands::ALL.keys + groups.keys)
          hint ||= '; type help for a list'
          raise Failure, "there is no command or group '#{topic}'#{hint}"
        end
        names.each { |name| command(Commands::ALL[name]) }
        nil
      end

      private

      def command(entry)
        Output.line(entry.usage)
        Output.line
        entry.help.split("\n").each { |line| Output.line(line.empty? ? '' : "  #{line}") }
        Output.line
      end

      def overview(groups)
        width = Commands::ALL.keys.map(&:size).max + 2
        groups.each do |group, names|
          Output.line("#{group}:")
          names.sort.each_slice(2) do |slice|
            Output.line("  #{slice.map { |name| name.ljust(width) }.join.rstrip}")
          end
        end
        Output.lines(<<~'TEXT')

          help 'scan' explains a command, and help 'dml' a group. The language is Ruby: put names in
          quotes, commas between arguments, and options in a hash. "\xFF" is one byte.

            create 'users', 'info'
            put 'users', 'u1', 'info:name', 'Ada'
            scan 'users', {LIMIT => 10}
        TEXT
      end
    end
  end
end
