module Troupe
  class Commands
    group 'security'

    command "grant 'USER', 'RIGHTS'[, '@NAMESPACE' | 'TABLE'[, 'FAMILY'[, 'QUALIFIER']]]", <<~HELP
      Adds to the rights of a user, or of an '@GROUP', on the cluster or a part of it. The rights
      are letters of RWXCA: read, write, execute, create and admin.

        grant '@analysts', 'R', '@sales'
        grant 'ada', 'RW', 'users', 'info', 'name'
    HELP
    def grant(holder, rights, place = nil, family = nil, qualifier = nil)
      raise Failure, 'Troupe has no cell ACLs; grant on a column instead' if rights.is_a?(Hash)
      raise Failure, 'give some rights, as letters of RWXCA' if rights.to_s.empty?

      request = Permissions.request(holder, place, family, qualifier)
      Server.request(:grant, request.merge(rights: Check.text(rights, 'the rights')))
    end

    command "revoke 'USER'[, '@NAMESPACE' | 'TABLE'[, 'FAMILY'[, 'QUALIFIER']]]",
            'Takes back what was granted on just that; wider and narrower grants stay.'
    def revoke(holder, place = nil, family = nil, qualifier = nil)
      Server.request(:revoke, Permissions.request(holder, place, family, qualifier))
    end

    command "user_permission ['TABLE PATTERN' | '@NAMESPACE PATTERN']",
            'Lists the grants on the cluster, or on the tables or namespaces that match.'
    def user_permission(pattern = nil)
      entries = Permissions.scopes(pattern).flat_map { |each| Server.request(:permissions, each) }
      Output.heading('User', 'Namespace,Table,Family,Qualifier:Permission')
      entries.each { |entry| Output.columns(entry['holder'], Permissions.describe(entry)) }
      Output.row_count(entries.size)
    end

    command 'list_security_capabilities', 'Lists how the server guards itself, and returns that.'
    def list_security_capabilities
      secure = Server.request(:login)
      names = secure ? %w[SECURE_AUTHENTICATION AUTHORIZATION] : %w[SIMPLE_AUTHENTICATION]
      names.each { |name| Output.line(name) }
    end
  end

  module Permissions
    NAMES = { 'R' => 'READ', 'W' => 'WRITE', 'X' => 'EXEC', 'C' => 'CREATE', 'A' => 'ADMIN' }.freeze

    class << self
      def request(holder, place, family, qualifier)
        fields = { holder: Check.text(holder, 'the user') }
        fields[:family] = Check.text(family, 'the family') unless family.nil?
        fields[:qualifier] = Check.text(qualifier, 'the qualifier') unless qualifier.nil?
        on_namespace = place.is_a?(String) && place.start_with?('@')
        return fields.merge(table: Check.table(place)) unless place.nil? || on_namespace
        raise Failure, 'a family or a qualifier needs a table' if family || qualifier
        return fields if place.nil?

        Server.namespace(place[1..])
        fields.merge(namespace: place[1..])
      end

      def scopes(pattern)
        return [{}] if pattern.nil? || pattern == ''
        unless pattern.is_a?(String) && pattern.start_with?('@')
          return Server.table_names(pattern).map { |name| { table: name } }
        end

        wanted = Regexp.from(pattern[1..])
        names = Server.catalog['namespaces'].keys.select { |name| wanted.match_whole?(name) }
        names.map { |name| { namespace: name } }
      end

      def describe(entry)
        place = %w[namespace table family qualifier].map { |part| entry[part] }.join(',')
        actions = entry['rights'].chars.map { |letter| NAMES[letter] }.join(',')
        "#{place}: [Permission: actions=#{actions}]"
      end
    end
  end
end
