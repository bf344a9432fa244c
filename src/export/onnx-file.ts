import protobuf from 'protobufjs';

/** The fields of onnx.proto that a rule needs. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional string producerName = 2; optional Graph graph = 7; repeated Opset opsetImport = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph { repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5; repeated Value input = 11; repeated Value output = 12; }
  message Node { repeated string input = 1; repeated string output = 2; optional string opType = 4; repeated Attribute attribute = 5; optional string domain = 7; }
  message Attribute { optional string name = 1; optional int64 i = 3; repeated int64 ints = 8; repeated string strings = 9; optional int32 type = 20; }
  message Tensor { optional int32 dataType = 2; optional string name = 8; repeated double doubleData = 10 [packed = true]; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensorType = 1; }
  message TensorType { optional int32 elemType = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dim = 1; }
  message Dimension { optional string dimParam = 2; }`;

export const ELEMENT = { int64: 7, string: 8, bool: 9, double: 11 };
const ATTRIBUTE = { int: 2, ints: 7, strings: 8 };
const ML = 'ai.onnx.ml';

/** Collects the operators of an ONNX graph whose values have one entry for each row. Each method names its result. */
export class OnnxFile {
  private readonly inputs: object[] = [];
  private readonly nodes: object[] = [];
  private readonly constants: object[] = [];
  private readonly results = new Map<string, string>();

  /** No input's name starts with `prefix`. */
  constructor(private readonly prefix: string) {}

  input(name: string, element: number): void {
    this.inputs.push(columnOf(name, element));
  }

  constant(value: number): string {
    return this.once(value, (name) => this.constants.push({ name, dataType: ELEMENT.double, doubleData: [value] }));
  }

  apply(opType: string, input: string[], attribute: object[] = [], domain = ''): string {
    return this.once([opType, input, attribute], (name) =>
      this.nodes.push({ opType, input, attribute, domain, output: [name] }),
    );
  }

  isAmong(input: string, texts: string[]): string {
    const attributes = [
      { name: 'keys_strings', type: ATTRIBUTE.strings, strings: texts },
      { name: 'values_int64s', type: ATTRIBUTE.ints, ints: texts.map(() => 1) },
      { name: 'default_int64', type: ATTRIBUTE.int, i: 0 },
    ];
    return this.apply('Cast', [this.apply('LabelEncoder', [input], attributes, ML)], castTo(ELEMENT.bool));
  }

  asDouble(input: string): string {
    return this.apply('Cast', [input], castTo(ELEMENT.double));
  }

  /** The file, with a boolean or a double as its output of whole numbers. */
  encode(result: string, name: string): Uint8Array {
    const last = { opType: 'Cast', input: [result], attribute: castTo(ELEMENT.int64), output: [name] };
    const model = {
      irVersion: 7,
      producerName: 'asktree',
      opsetImport: [
        { version: 14, domain: '' },
        { version: 2, domain: ML },
      ],
      graph: {
        name: 'rule',
        node: [...this.nodes, last],
        initializer: this.constants,
        input: this.inputs,
        output: [columnOf(name, ELEMENT.int64)],
      },
    };
    return Uint8Array.from(protobuf.parse(SCHEMA).root.lookupType('Model').encode(model).finish());
  }

  private once(what: unknown, add: (name: string) => void): string {
    const key = JSON.stringify(what);
    if (!this.results.has(key)) {
      const name = `${this.prefix}${this.results.size}`;
      this.results.set(key, name);
      add(name);
    }
    return this.results.get(key) as string;
  }
}

function castTo(element: number): object[] {
  return [{ name: 'to', type: ATTRIBUTE.int, i: element }];
}

function columnOf(name: string, elemType: number): object {
  return { name, type: { tensorType: { elemType, shape: { dim: [{ dimParam: 'rows' }] } } } };
}
