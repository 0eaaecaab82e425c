module Troupe
  class Commands
    group 'servers'

    command "status ['summary' | 'simple' | 'detailed']", <<~HELP
      Shows the servers. 'simple' adds their memory and load, and 'detailed' each region's. The
      active master is the coordinator, and any other node can take its place.
    HELP
    def status(detail = 'summary')
      detail = Check.choice(detail, 'the kind of status', %w[summary simple detailed])
      live, dead = Servers.all.partition { |server| server['live'] }
      detail == 'summary' ? Status.summary(live, dead) : Status.report(live, dead, detail)
    end

    command 'list_liveservers', 'Lists the servers that are up.'
    def list_liveservers
      Servers.print_names('SERVERNAME', Servers.live)
    end

    command 'list_deadservers', 'Lists the servers that are down.'
    def list_deadservers
      Servers.print_names('SERVERNAME', Servers.dead)
    end

    command "decommission_regionservers ['SERVER', ...]", <<~HELP
      Starts moving the servers' regions away, and gives them no new ones. A server is HOST or
      HOST,PORT. HBase's second argument is accepted; the regions move either way.
    HELP
    def decommission_regionservers(names, offload = true)
      Check.flag(offload, 'the second argument')
      known = Servers.all
      [names].flatten.flat_map { |name| Servers.matching(name, known) }.each do |server|
        Server.request(:drain_node, node: server['node'], draining: true)
      end
      nil
    end

    command "recommission_regionserver 'SERVER'[, ['REGION', ...]]",
            'Lets a server take regions again, and moves these to it.'
    def recommission_regionserver(name, regions = [])
      node = Servers.named(name)['node']
      moves = [regions].flatten.map { |region| Regions.named(region).merge(node: node) }
      Server.request(:drain_node, node: node, draining: false)
      moves.each { |move| Server.request(:move_region, move) }
      nil
    end

    command 'list_decommissioned_regionservers', 'Lists the servers that take no regions.'
    def list_decommissioned_regionservers
      draining = Servers.all.select { |server| server['draining'] }
      Servers.print_names('DECOMMISSIONED REGION SERVERS', draining)
    end
  end

  module Status
    class << self
      def summary(live, dead)
        load = format('%.4f', live.sum { |server| server['regions'].size }.to_f / live.size)
        Output.line("1 active master, #{live.size - 1} backup masters, #{live.size} servers, " \
                    "#{dead.size} dead, #{load} average load")
      end

      def report(live, dead, detail)
        master = live.find { |server| server['coordinator'] } || live.first
        regions = detail == 'detailed' ? Regions.all.select { |region| region['status'] } : []
        Output.line("version #{master['version']}") if detail == 'detailed'
        Output.line("active master:  #{title(master)}")
        Output.line("#{live.size - 1} backup masters")
        live.each { |server| Output.line("    #{title(server)}") unless server.equal?(master) }
        Output.line("#{live.size} live servers")
        live.each { |server| print_server(server, regions) }
        Output.line("#{dead.size} dead servers")
        dead.each { |server| Output.line("    #{server['name']}") }
        nil
      end

      private

      def title(server)
        "#{server['address']} #{server['started']}"
      end

      def print_server(server, regions)
        Output.line("    #{title(server)}")
        Output.line("        numberOfOnlineRegions=#{server['regions'].size}, " \
                    "usedMemoryMB=#{server['memory_used'] >> 20}, " \
                    "maxMemoryMB=#{server['memory_budget'] >> 20}, #{load(server['regions'])}")
        regions.select { |region| region['node'] == server['node'] }.each do |region|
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
end
