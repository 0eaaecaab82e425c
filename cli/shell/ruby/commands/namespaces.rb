module Troupe
  class Commands
    group 'namespace'

    command "create_namespace 'NAMESPACE'[, {PROPERTIES}]", <<~HELP
      Creates a namespace. Its tables are named 'NAMESPACE:TABLE'.

        create_namespace 'sales', {'owner' => 'finance'}
    HELP
    def create_namespace(namespace, *hashes)
      properties = {}
      hashes.flatten.compact.each do |given|
        Check.hash_of(given, 'the properties').each do |name, value|
          properties[name.to_s] = value.to_s
        end
      end
      Check.text(namespace, 'the namespace')
      Server.request(:create_namespace, namespace: namespace, properties: properties)
    end

    command "alter_namespace 'NAMESPACE', CHANGE, ...", <<~HELP
      Sets or removes a namespace's properties.

        alter_namespace 'sales', {METHOD => 'set', 'tier' => 'gold'}
        alter_namespace 'sales', {METHOD => 'unset', NAME => 'tier'}
    HELP
    def alter_namespace(namespace, *changes)
      properties = Server.namespace(namespace)
      changes.flatten.compact.each do |change|
        Check.hash_of(change, 'each change')
        method, others = change.partition { |key, _| Options.name_of(key) == 'METHOD' }
        if Check.choice(method.flatten.last, 'METHOD', %w[set unset]) == 'set'
          others.each { |name, value| properties[name.to_s] = value.to_s }
        else
          name = Check.text(Options.new(change, %w[METHOD NAME])['NAME'], 'NAME')
          next if properties.delete(name)

          raise Failure, "namespace #{namespace} has no property '#{name}'; see describe_namespace"
        end
      end
      Server.request(:alter_namespace, namespace: namespace, properties: properties)
    end

    command "describe_namespace 'NAMESPACE'", "Shows a namespace's properties."
    def describe_namespace(namespace)
      properties = Server.namespace(namespace).map { |name, value| ", #{name} => '#{value}'" }
      Output.line('DESCRIPTION')
      Output.line("{NAME => '#{namespace}'#{properties.join}}")
    end

    command "drop_namespace 'NAMESPACE'", 'Deletes a namespace that has no tables.'
    def drop_namespace(namespace)
      Server.request(:drop_namespace, namespace: Check.text(namespace, 'the namespace'))
    end

    command "list_namespace ['PATTERN']",
            'Lists the namespaces in whose name a regular expression finds a match.'
    def list_namespace(pattern = '.*')
      pattern = Regexp.from(pattern)
      names = Server.catalog['namespaces'].keys
      Output.listing('NAMESPACE', names.select { |name| pattern.match?(name) })
      nil
    end

    command "list_namespace_tables 'NAMESPACE'",
            "Lists a namespace's tables, and returns their names."
    def list_namespace_tables(namespace)
      Server.namespace(namespace)
      tables = Server::SYSTEM_TABLES | Server.table_names
      tables.select! { |name| Server.namespace_of(name) == namespace }
      Output.listing('TABLE', tables.map { |name| name.split(':').last })
    end
  end
end
