module Troupe
  # What locate_region returns. It answers as HBase's location and region objects do.
  class Region
    def initialize(fields)
      @fields = fields
    end

    def getRegion
      self
    end
    alias getRegionInfo getRegion

    getters = {
      getEncodedName: 'encoded_name', getRegionName: 'name', getStartKey: 'start', getEndKey: 'end'
    }
    getters.each do |method, field|
      define_method(method) { @fields[field] }
    end

    server_getters = { getServerName: 'name', getHostname: 'host', getHostnamePort: 'address' }
    server_getters.each do |method, field|
      define_method(method) { @fields.dig('server', field) }
    end

    def getRegionNameAsString
      Native.printable(getRegionName)
    end

    def to_s
      "{ENCODED => #{getEncodedName}, NAME => '#{getRegionNameAsString}', " \
        "STARTKEY => '#{Native.printable(getStartKey)}', " \
        "ENDKEY => '#{Native.printable(getEndKey)}'}"
    end
    alias toString to_s

    def inspect
      "#<Java::OrgApacheHadoopHbase::HRegionLocation #{getEncodedName}>"
    end
  end

  # Finds the regions that commands name.
  module Regions
    COLUMNS = %w[SERVER_NAME REGION_NAME START_KEY END_KEY SIZE REQ LOCALITY].freeze
    MINIMUM_WIDTHS = COLUMNS.zip([12, 12, 10, 10, 5, 5, 10]).to_h.freeze

    class << self
      # Each has its `server`, and its `status` if it is open there.
      def all(selection = {})
        regions = Server.request(:regions, selection)
        servers = Servers.all.map { |server| [server['node'], server] }.to_h
        statuses = servers.transform_values do |server|
          server['regions'].map { |status| [status['id'], status] }.to_h
        end
        regions.each do |region|
          region['server'] = servers[region['node']]
          region['status'] = statuses.dig(region['node'], region['id'])
        end
      end

      def of(table)
        all(table: Check.table(table))
      end

      # The request fields for a region's full or encoded name.
      def named(name)
        find(Check.text(name, 'the region')) ||
          raise(Failure, "Unknown region #{name}! Use list_regions 'TABLE' to see the regions.")
      end

      # The same, or those for all regions of a table.
      def selected(name)
        name = Check.table(name)
        return named(name) if name.include?(',')

        (/\A[0-9a-f]{32}\z/.match?(name) && find(name)) || { table: name }
      end

      def check_family(selection, family)
        table = selection[:table]
        return if family.nil?
        return if Server.table(table)['families'].any? { |known| known['name'] == family }

        raise Failure, "table #{table} has no family #{family.inspect}; see describe '#{table}'"
      end

      def compact(name, family, type, major)
        raise Failure, 'only NORMAL or MOB accepted for type!' unless %w[NORMAL MOB].include?(type)
        raise Failure, 'the type MOB is not served; large values need only NORMAL' if type == 'MOB'

        selection = selected(name)
        check_family(selection, family)
        Server.request(:compact, selection.merge(family: family, major: major))
      end

      def print_table(regions, columns)
        rows = regions.map { |region| COLUMNS.zip(cells(region)).to_h.values_at(*columns) }
        widths = columns.each_with_index.map do |column, index|
          rows.inject(MINIMUM_WIDTHS[column]) { |width, row| [width, row[index].size].max }
        end
        [columns, widths.map { |width| '-' * width }, *rows].each do |row|
          Output.line(row.zip(widths).map { |cell, width| " #{cell.rjust(width)} |" }.join)
        end
        Output.line(" #{rows.size} rows")
      end

      private

      def find(name)
        found = Server.request(:find_region, name: name)
        found && { table: found['table'], region: found['id'] }
      end

      def cells(region)
        server = region.dig('server', 'name') || ''
        status = region['status']
        keys = region.values_at('name', 'start', 'end').map { |bytes| Native.printable(bytes) }
        return [server, *keys, '', '', ''] unless status

        requests = status['reads'] + status['writes']
        [server, *keys, status['stored_bytes'] >> 20, requests, 1.0].map(&:to_s)
      end
    end
  end
end
