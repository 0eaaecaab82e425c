module Troupe
  class Commands
    group 'general'

    command "status ['summary' | 'simple' | 'detailed']", <<~HELP
      Shows the server. 'simple' adds its memory and load, and 'detailed' each region's.
    HELP
    def status(detail = 'summary')
      detail = Check.choice(detail, 'the kind of status', %w[summary simple detailed])
      node = Server.request(:status)
      detail == 'summary' ? Status.summary(node) : Status.report(node, detail == 'detailed')
    end

    command 'version', "Shows the server's version."
    def version
      Output.line("Troupe #{Server.request(:status)['version']}")
    end

    command 'whoami', 'Shows the user that runs this shell.'
    def whoami
      identity = Native.identity
      Output.line("#{identity['user']} (auth:SIMPLE)")
      Output.line("    groups: #{identity['group']}")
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
      Server.request(:status)
      Output.answer(false)
    end

    command 'list_liveservers', 'Lists the servers that are up.'
    def list_liveservers
      Output.listing('SERVERNAME', [Regions.server_name])
      nil
    end

    command 'list_deadservers',
            'Lists the servers that are down. A single node that answers has none.'
    def list_deadservers
      Server.request(:status)
      Output.listing('SERVERNAME', [])
      nil
    end
  end

  module Status
    class << self
      def summary(node)
        load = format('%.4f', node['regions'].size)
        Output.line("1 active master, 0 backup masters, 1 servers, 0 dead, #{load} average load")
      end

      def report(node, with_regions)
        server = "#{Shell.address} #{node['started']}"
        Output.line("version #{node['version']}") if with_regions
        Output.lines("active master:  #{server}\n0 backup masters\n1 live servers\n    #{server}")
        Output.line("        numberOfOnlineRegions=#{node['regions'].size}, " \
                    "usedMemoryMB=#{node['memory_used'] >> 20}, " \
                    "maxMemoryMB=#{node['memory_budget'] >> 20}, #{load(node['regions'])}")
        print_regions if with_regions
        Output.line('0 dead servers')
      end

      private

      def print_regions
        Regions.all.select { |region| region['status'] }.each do |region|
          Output.line("        \"#{Native.printable(region['name'])}\"")
          Output.line("            #{load([region['status']])}")
        end
      end

      def load(statuses)
        total = ->(field) { statuses.sum { |status| status[field] } }
        "numberOfStorefiles=#{total['segments']}, " \
          "storefileSizeMB=#{total['stored_bytes'] >> 20}, " \
          "memstoreSizeMB=#{total['memstore_bytes'] >> 20}, " \
          "readRequestsCount=#{total['reads']}, writeRequestsCount=#{total['writes']}"
      end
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
        groups.each do |group, names|
          Output.line("#{group}:")
          names.sort.each_slice(3) do |slice|
            Output.line("  #{slice.map { |name| name.ljust(26) }.join.rstrip}")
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
