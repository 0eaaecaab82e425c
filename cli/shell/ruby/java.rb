# Stand-ins for the few Java classes that runbooks use to make keys, values and timestamps.
module Java
  CLASSES = {}

  # Makes a class known by its Java name.
  def self.provide(name, stand_in)
    CLASSES[name] = stand_in
    stand_in.define_singleton_method(:inspect) { "Java::#{name}" }
    stand_in.define_singleton_method(:method_missing) do |method, *|
      Java.refuse("#{name}.#{method}")
    end
  end

  def self.find(name)
    CLASSES[name] || refuse(name)
  end

  def self.filter_class?(name)
    /(Filter|FilterList|Comparator|CompareOp|CompareOperator)\z/.match?(name)
  end

  def self.refuse(name)
    fix = if filter_class?(name)
            'write the filter as a string, such as ' \
              "FILTER => \"ValueFilter(=, 'substring:x')\" (see help 'scan')"
          else
            known = CLASSES.keys.map { |full_name| full_name.split('.').last }
            "use the shell's commands, or these classes: #{known.join(', ')}"
          end
    raise Troupe::Failure, "#{name} is Java, which this shell does not run; #{fix}"
  end

  def self.const_missing(name)
    refuse("Java::#{name}")
  end

  def self.import(wanted)
    stand_in = CLASSES.value?(wanted) ? wanted : find(wanted.to_s)
    name = CLASSES.key(stand_in).split('.').last
    Object.const_set(name, stand_in) unless Object.const_defined?(name)
    nil
  end

  # A dotted name, until it reaches a class.
  class Package < BasicObject
    def initialize(name)
      @name = name
    end

    def method_missing(part, *)
      name = "#{@name}.#{part}"
      part.to_s.start_with?(*('A'..'Z')) ? ::Java.find(name) : ::Java::Package.new(name)
    end

    def to_s
      @name
    end
    alias inspect to_s
  end

  module Long
    MAX_VALUE = 9_223_372_036_854_775_807
    MIN_VALUE = -MAX_VALUE - 1
  end

  module Int
    MAX_VALUE = 2_147_483_647
    MIN_VALUE = -MAX_VALUE - 1
  end

  module System
    def self.currentTimeMillis
      Time.now.to_milliseconds
    end
  end

  module Thread
    def self.sleep(milliseconds)
      Native.sleep_milliseconds(milliseconds)
    end
  end

  module HConstants
    LATEST_TIMESTAMP = Long::MAX_VALUE
    FOREVER = ALL_VERSIONS = Int::MAX_VALUE
    EMPTY_START_ROW = EMPTY_END_ROW = ''.freeze
    VERSIONS = 'VERSIONS'.freeze
    NAME = 'NAME'.freeze
  end

  module TableName
    def self.valueOf(*parts)
      Native.table_name(parts.join(':'))
    end
  end

  provide 'java.lang.Long', Long
  provide 'java.lang.Integer', Int
  provide 'java.lang.System', System
  provide 'java.lang.Thread', Thread
  provide 'org.apache.hadoop.hbase.HConstants', HConstants
  provide 'org.apache.hadoop.hbase.TableName', TableName
end
