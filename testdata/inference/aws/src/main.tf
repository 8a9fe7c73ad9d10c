resource "terraform_data" "late" {
  input = { port = 443, protocol = "6", blank = "" }
}

locals {
  late  = terraform_data.late.output
  trust = { Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] }
}

resource "aws_kms_key" "main" {}

resource "aws_s3_bucket" "generated" {}

resource "aws_iam_role" "main" {
  name_prefix        = "app-"
  path               = "/team/"
  assume_role_policy = jsonencode(local.trust)
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Key = aws_kms_key.main.id, Blank = local.late.blank, Port = local.late.port }
}

# What the provider or the service rewrites.

resource "aws_ebs_volume" "null_key" {
  availability_zone = "us-east-1a"
  size              = 10
  kms_key_id        = var.no_key
}

variable "no_key" {
  type    = string
  default = null
}

resource "aws_kms_alias" "by_arn" {
  name          = "alias/by-arn"
  target_key_id = aws_kms_key.main.arn
}

resource "aws_security_group_rule" "numbered" {
  security_group_id = aws_vpc.main.default_security_group_id
  type              = "ingress"
  protocol          = local.late.protocol
  from_port         = local.late.port
  to_port           = local.late.port
  cidr_blocks       = ["10.0.0.0/8"]
}

# Blocks that differ only in what is late.

resource "aws_security_group" "twins" {
  name = "twins"

  ingress {
    protocol    = "tcp"
    from_port   = 22
    to_port     = 22
    cidr_blocks = ["10.${local.late.port - 442}.0.0/16"]
  }

  ingress {
    protocol    = "tcp"
    from_port   = 80
    to_port     = 80
    cidr_blocks = ["10.${local.late.port - 441}.0.0/16"]
  }

  dynamic "egress" {
    for_each = [local.late.port, 53]
    iterator = port
    content {
      protocol    = "tcp"
      from_port   = port.value
      to_port     = port.value
      cidr_blocks = ["0.0.0.0/0"]
    }
  }
}

# Policy documents.

data "aws_iam_policy_document" "rich" {
  policy_id = "rich"

  statement {
    sid         = "Replaced"
    not_actions = ["s3:Get*", "s3:List*", "s3:Get*"]
    resources   = [aws_s3_bucket.generated.arn, "${aws_s3_bucket.generated.arn}/&{aws:username}/*"]
  }

  statement {
    sid     = "Principals"
    effect  = "Deny"
    actions = ["s3:*"]

    principals {
      type        = "AWS"
      identifiers = [aws_iam_role.main.arn]
    }

    principals {
      type        = "Service"
      identifiers = ["a.amazonaws.com", "b.amazonaws.com"]
    }

    condition {
      test     = "StringEquals"
      variable = "aws:SourceVpc"
      values   = [aws_vpc.main.id, "vpc-other"]
    }

    condition {
      test     = "Bool"
      variable = "aws:SecureTransport"
      values   = [false]
    }
  }

  statement {
    actions       = ["kms:Decrypt"]
    not_resources = [aws_kms_key.main.arn, aws_kms_key.main.arn]

    principals {
      type        = "*"
      identifiers = ["*"]
    }
  }
}

data "aws_iam_policy_document" "merged" {
  source_policy_documents = [data.aws_iam_policy_document.rich.json, jsonencode(local.trust)]
  override_policy_documents = [
    jsonencode({ Statement = [{ Sid = "Replaced", Effect = "Deny", Action = ["ec2:*"], Resource = aws_vpc.main.arn }] })
  ]

  statement {
    actions   = ["sns:Publish"]
    resources = ["*"]
  }
}

resource "aws_iam_role_policy" "heredoc" {
  role   = aws_iam_role.main.id
  policy = <<-EOT
    {
      "Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Action": ["s3:GetObject"], "Resource": "${aws_s3_bucket.generated.arn}/*"}]
    }
  EOT
}

resource "aws_s3_bucket_policy" "placeholder" {
  bucket = aws_s3_bucket.generated.id
  policy = replace(
    jsonencode({
      Version   = "2012-10-17"
      Statement = [{ Effect = "Allow", Action = "s3:GetObject", Principal = { AWS = aws_iam_role.main.arn }, Resource = "_ARN_/*" }]
    }),
    "_ARN_", aws_s3_bucket.generated.arn
  )
}
