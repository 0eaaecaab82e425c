# Segments of each kind: compressed, folded, shared by a split and by a snapshot, and with markers.
create_namespace 'shop', 'owner' => 'sales'
create 'shop:orders', { NAME => 'a', VERSIONS => 3, COMPRESSION => 'LZ4' },
       { NAME => 'b', KEEP_DELETED_CELLS => true, COMPRESSION => 'ZSTD', BLOOMFILTER => 'NONE' }
40.times do |number|
  %w[a:note b:note].each do |column|
    (1..3).each { |stamp| put 'shop:orders', "order\xFF#{number}", column, "text #{stamp} " * number, stamp }
  end
end
flush 'shop:orders'
snapshot 'shop:orders', 'early'
delete 'shop:orders', "order\xFF1", 'a:note', 3
deleteall 'shop:orders', "order\xFF2", 'b:note'
deleteall 'shop:orders', "order\xFF3"
flush 'shop:orders'

create 'small', 'f'
(1000...1600).each { |number| put 'small', "a common prefix #{number}", 'f:count', number.to_s, 5 }
flush 'small'
split 'small', 'a common prefix 1300'

create 'wide', { NAME => 'f', BLOCKSIZE => 4096 }
(1000...1600).each { |number| put 'wide', 'row', "f:#{number}", "value #{number}", number }
flush 'wide'
