module Java
  # HBase's Bytes. Strings serve as byte arrays.
  module Bytes
    class << self
      def toBytes(value)
        case value
        when String then value
        when Integer then [value].pack('q>')
        when Float then Native.double_bytes(value.to_s)
        when true then "\xFF"
        when false then "\x00"
        else Troupe::Check.refuse("toBytes's argument", 'a string, a number, true or false', value)
        end
      end

      def toBytesBinary(text)
        Native.unescape(text)
      end

      def toString(bytes, offset = 0, length = bytes.size - offset)
        bytes[offset, length]
      end

      def toStringBinary(bytes)
        convert('toStringBinary', bytes)
      end

      def toHex(bytes)
        convert('toHex', bytes)
      end

      def fromHex(text)
        unless /\A([0-9a-f]{2})*\z/i.match?(text)
          Troupe::Check.refuse('the text', 'pairs of hexadecimal digits', text)
        end
        [text].pack('H*')
      end

      def toBoolean(bytes)
        convert('toBoolean', bytes) == 'true'
      end

      layouts = { toLong: 'q>', toInt: 'l>', toShort: 's>', toDouble: 'G', toFloat: 'g' }
      layouts.each do |name, layout|
        define_method(name) do |bytes, offset = 0|
          bytes = bytes[offset..-1].to_s
          convert(name, bytes) # Refuses too few bytes.
          bytes.unpack1(layout)
        end
      end

      def add(*parts)
        parts.flatten.join
      end

      def equals(left, right)
        left == right
      end

      def compareTo(left, right)
        left <=> right
      end

      private

      def convert(name, bytes)
        Native.convert(converter: name, bytes: bytes)
      end
    end
  end

  provide 'org.apache.hadoop.hbase.util.Bytes', Bytes
end

class String
  def self.from_java_bytes(bytes)
    bytes
  end

  def to_java_bytes
    self
  end
end
