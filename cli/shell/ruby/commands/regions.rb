module Troupe
  class Commands
    group 'regions'

    command "list_regions 'TABLE'[, {OPTIONS}[, [COLUMNS]]]", <<~HELP
      Lists a table's regions, with their size on disk in megabytes and their requests. Other
      commands take a region's whole name, or its encoded name: the 32 digits at the end. The
      options are SERVER_NAME and LOCALITY_THRESHOLD.

        list_regions 'users', {}, ['START_KEY', 'END_KEY', 'SIZE']
    HELP
    def list_regions(table, options = nil, columns = nil)
      options = Options.new(options.is_a?(String) ? { 'SERVER_NAME' => options } : options || {},
                            %w[SERVER_NAME LOCALITY_THRESHOLD])
      locality = options['LOCALITY_THRESHOLD'] || 1.0
      unless locality.is_a?(Numeric) && locality.between?(0, 1)
        Check.refuse('LOCALITY_THRESHOLD', 'from 0 to 1.0', locality)
      end
      columns = [columns || Regions::COLUMNS].flatten
      columns.map! { |name| Check.choice(name, 'a column', Regions::COLUMNS) }
      raise Server.failure(Server::TABLE_DISABLED, table: table) unless Server.enabled?(table)

      # A region's server has all of its data.
      prefix = options.text('SERVER_NAME') || ''
      shown = Regions.of(table).select do |region|
        locality == 1 && region.dig('server', 'name').to_s.start_with?(prefix)
      end
      Regions.print_table(shown, columns)
    end

    command "locate_region 'TABLE', 'ROW'", <<~HELP
      Shows and returns the region that holds a row.

        split locate_region('users', 'u1').getRegion.getEncodedName
    HELP
    def locate_region(table, row)
      key = Native.unescape(row.to_s)
      holder = Regions.of(table).find { |found| found['end'].empty? || key < found['end'] }
      region = Region.new(holder)
      Output.heading('HOST', 'REGION')
      Output.columns(region.getHostnamePort, region)
      Output.row_count(1)
      region
    end

    command "flush 'TABLE OR REGION'[, 'FAMILY']", <<~HELP
      Writes recent changes from memory to segments. A region flushes all its families together.
    HELP
    def flush(name, family = nil)
      selection = Regions.selected(name)
      Regions.check_family(selection, family)
      Server.request(:flush, selection)
    end

    command "compact 'TABLE OR REGION'[, 'FAMILY']", 'Merges small segments.'
    def compact(name, family = nil, type = 'NORMAL')
      Regions.compact(name, family, type, false)
    end

    command "major_compact 'TABLE OR REGION'[, 'FAMILY']",
            "Rewrites each family's segments as one, without deleted and expired cells."
    def major_compact(name, family = nil, type = 'NORMAL')
      Regions.compact(name, family, type, true)
    end

    command "compact_rs 'SERVER'[, MAJOR]", 'Compacts the open regions of a server.'
    def compact_rs(server, major = false)
      node = Servers.named(server)['node']
      major = Check.flag(major, 'MAJOR')
      led = Regions.all.select { |region| region['meant_open'] && region['node'] == node }
      led.each do |region|
        Server.request(:compact, table: region['table'], region: region['id'], major: major)
      end
      nil
    end

    command "compaction_state 'TABLE'",
            'Shows and returns NONE, or COMPACTING while any region of the table is.'
    def compaction_state(table)
      compacting = Regions.of(table).any? { |region| region.dig('status', 'compacting') }
      Output.answer(compacting ? 'COMPACTING' : 'NONE')
    end

    command "split 'TABLE OR REGION'[, 'KEY']", 'Splits at KEY, or each region at its middle key.'
    def split(name, key = nil)
      Check.text(key, 'the split key') if key
      Server.request(:split, Regions.selected(name).merge(key: key))
    end

    command "merge_region 'REGION', 'REGION', ...", 'Merges regions that lie side by side.'
    def merge_region(*names)
      names = names.flatten.compact
      names.pop if [true, false].include?(names.last)
      raise Failure, 'merge_region needs two regions or more; see list_regions' if names.size < 2

      regions = names.map { |name| Regions.named(name) }
      ids = regions.map { |region| region[:region] }
      Server.request(:merge, table: regions.first[:table], regions: ids)
    end

    command "move 'REGION'[, 'SERVER']", <<~HELP
      Has another server lead a region: the one named, or one of the coordinator's choice. With
      nowhere else to go, the region is closed and opened again.
    HELP
    def move(name, server = nil)
      node = server && Servers.named(server)['node']
      Server.request(:move_region, Regions.named(name).merge(node: node))
    end

    command "assign 'REGION'", 'Opens a region that unassign has closed.'
    def assign(name)
      Server.request(:assign_region, Regions.named(name))
    end

    command "unassign 'REGION'", 'Closes a region. Its rows are out of reach until assign.'
    def unassign(name, _force = nil)
      Server.request(:unassign_region, Regions.named(name))
    end

    command "truncate_region 'REGION'", "Deletes all of a region's rows."
    def truncate_region(name)
      Server.request(:truncate_region, Regions.named(name))
    end

    command 'rit', 'Lists the regions in transition: those that should be open and are not yet.'
    def rit
      waiting = Regions.all.select do |region|
        region['meant_open'] && !region.dig('status', 'serving')
      end
      Output.listing(nil, waiting.map { |region| Native.printable(region['name']) })
      nil
    end
  end
end
