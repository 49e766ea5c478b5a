version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: libs/contracts/src/generated
    opt: [target=ts, import_extension=ts]
