module Troupe
  # The attributes of tables and families, by the model's list of them.
  module Attributes
    FAMILY = Native.family_attributes.freeze
    TABLE = Native.table_attributes.freeze

    class << self
      # Sets in `attributes` those of `known` that the options give, as HBase would store them.
      def apply(options, known, attributes)
        known.each do |name, definition|
          attributes[name] = stored_form(name, definition, options[name]) if options.key?(name)
        end
        merge(options, 'METADATA', attributes)
      end

      # Sets the pairs of a hash option. A nil value removes its name.
      def merge(options, option, into)
        (options.hash_of(option) || {}).each do |name, value|
          value.nil? ? into.delete(name.to_s) : into[name.to_s] = value.to_s
        end
      end

      private

      # The server checks the values, and keeps their letter case.
      def stored_form(name, definition, given)
        Check.refuse(name, 'a single value', given) if given.is_a?(Array) || given.is_a?(Hash)
        text = given.to_s
        case definition['kind']
        when 'boolean' then text.downcase
        when 'choice' then text.upcase
        else text
        end
      end
    end
  end
end
