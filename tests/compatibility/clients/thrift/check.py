"""check.py THRIFT1_PORT THRIFT2_PORT: happybase on Thrift 1, and thriftpy2 on Thrift 2.

The tests also pass against HBase's own gateways, but for those of the classes named Improvements.
"""

import os
import sys
import unittest

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    os.environ["THRIFT1_PORT"], os.environ["THRIFT2_PORT"] = sys.argv[1:3]
    unittest.main(None, argv=[sys.argv[0], *(sys.argv[3:] or ["thrift_one", "thrift_two"])])
