module Troupe
  # The nodes, under the names that HBase's clients see.
  module Servers
    class << self
      def all
        Server.request(:servers).each { |server| add_names(server) }.sort_by do |server|
          server.values_at('host', 'port')
        end
      end

      def live
        all.select { |server| server['live'] }
      end

      def dead
        all.reject { |server| server['live'] }
      end

      # By HOST, HOST,PORT or HOST,PORT,STARTED. A host may have several.
      def matching(name, among = all)
        prefix = "#{Check.text(name, 'the server')},"
        found = among.select { |server| "#{server['name']},".start_with?(prefix) }
        return found unless found.empty?

        hint = among.size == 1 ? "the only one is #{among.first['name']}" : 'see list_liveservers'
        raise Failure, "there is no server #{name}; #{hint}"
      end

      def named(name)
        found = matching(name)
        return found.first if found.size == 1

        raise Failure, "#{name} has #{found.size} servers; name one as HOST,PORT"
      end

      def print_names(heading, servers)
        Output.listing(heading, servers.map { |server| server['name'] })
        nil
      end

      private

      # A single node goes by the address at which this shell reached it.
      def add_names(server)
        unless server['host']
          server['host'], _, server['port'] = Shell.address.split(',').first.rpartition(':')
        end
        server['address'] = "#{server['host']}:#{server['port']}"
        server['name'] = server.values_at('host', 'port', 'started').join(',')
      end
    end
  end
end
