# The names that a user's statements see.

TOP_LEVEL = self
Bytes = Java::Bytes
TableName = Java::TableName

module Troupe
  LATEST_TIMESTAMP = Java::HConstants::LATEST_TIMESTAMP

  OPTION_NAMES = (
    Reads::SCAN + Reads::DISPLAY + SchemaChange::FAMILY_OPTIONS + SchemaChange::TABLE_OPTIONS +
    SchemaChange::SPLIT_OPTIONS + Options::SYNONYMS.keys +
    %w[INTERVAL SKIP_FLUSH RESTORE_ACL SERVER_NAME LOCALITY_THRESHOLD]
  ).uniq.freeze

  # Defined so that a command or option that is not served can say so itself.
  UNSERVED_NAMES = Options::UNSERVED.keys + %w[
    CLUSTER_KEY CONFIG DATA ENDPOINT_CLASSNAME GLOBAL_BYPASS NAMESPACE NAMESPACES NO_INSERTS
    NO_WRITES NONE POLICY READ REGEX REGIONSERVER SCOPE SERIAL SPACE STATE TABLE TABLE_CFS
    TABLE_NAME TABLE_NAMES THROTTLE THROTTLE_TYPE TYPE USER VALUE WRITE
  ]

  (OPTION_NAMES + UNSERVED_NAMES).each do |name|
    Object.const_set(name, Options.name_of(name).freeze)
  end

  Commands::ALL.each_key do |name|
    TOP_LEVEL.define_singleton_method(name) { |*arguments| Shell.run(name, arguments) }
  end

  Unserved::REASONS.each_key do |name|
    TOP_LEVEL.define_singleton_method(name) { |*| Unserved.refuse(name) }
  end

  %w[org java javax com].each do |name|
    TOP_LEVEL.define_singleton_method(name) { Java::Package.new(name) }
  end
end

class << TOP_LEVEL
  def help(topic = nil)
    Troupe::Help.show(topic&.to_s)
  end

  def import(*classes)
    classes.each { |wanted| Java.import(wanted) }
    nil
  end
  alias java_import import

  def method_missing(name, *arguments)
    hint = Troupe::Spelling.suggestion(name.to_s, Troupe::Commands::ALL.keys + %w[help exit])
    if arguments.empty?
      hint ||= "; a name takes quotes, as in '#{name}'"
      raise NameError, "there is no variable or command #{name}#{hint}"
    end

    raise NoMethodError, "there is no command #{name}#{hint || '; type help for a list'}"
  end
end

def Object.const_missing(name)
  Java.refuse(name) if Java.filter_class?(name.to_s)
  hint = Troupe::Spelling.suggestion(name.to_s, Troupe::OPTION_NAMES)
  hint ||= "; a name takes quotes, as in '#{name}'"
  raise NameError, "there is no option or constant #{name}#{hint}"
end
