export enum Role {
  Button = "button",
}

export const PRICE = /^\$\d+\.\d\d$/;
export const button = (name: string) => ({ role: Role.Button, name });
