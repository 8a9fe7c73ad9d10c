# Resources named `good` break no bundled rule. Those named `bad` break each rule that their type has.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}

locals {
  everyone = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Principal = "*", Action = "sts:AssumeRole" }] })
}

resource "aws_kms_key" "good" {
  enable_key_rotation = true
  policy              = jsonencode({ Statement = [{ Effect = "Allow", Principal = { AWS = "111122223333" }, Action = "kms:*", Resource = "*" }] })
}

resource "aws_kms_key" "bad" {
  policy = local.everyone
}

resource "aws_s3_bucket" "good" {
  bucket_prefix = "good-"
}

resource "aws_s3_bucket_public_access_block" "good" {
  bucket                  = aws_s3_bucket.good.id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}

resource "aws_s3_bucket_versioning" "good" {
  bucket = aws_s3_bucket.good.id
  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "good" {
  bucket = aws_s3_bucket.good.id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm     = "aws:kms"
      kms_master_key_id = aws_kms_key.good.arn
    }
  }
}

resource "aws_s3_bucket_logging" "good" {
  bucket        = aws_s3_bucket.good.id
  target_bucket = "audit"
  target_prefix = "good/"
}

resource "aws_s3_bucket_acl" "bad" {
  bucket = "elsewhere"
  acl    = "public-read"
}

resource "aws_s3_bucket_policy" "bad" {
  bucket = "elsewhere"
  policy = local.everyone
}

resource "aws_ebs_volume" "bad" {
  availability_zone = "eu-west-1a"
  size              = 1
}

resource "aws_db_instance" "good" {
  instance_class              = "db.t4g.micro"
  engine                      = "postgres"
  allocated_storage           = 20
  username                    = "app"
  manage_master_user_password = true
  storage_encrypted           = true
  backup_retention_period     = 7
  deletion_protection         = true
}

resource "aws_db_instance" "bad" {
  instance_class              = "db.t4g.micro"
  engine                      = "postgres"
  allocated_storage           = 20
  username                    = "app"
  manage_master_user_password = true
  publicly_accessible         = true
  skip_final_snapshot         = true
}

resource "aws_dynamodb_table" "bad" {
  name         = "bad"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_vpc" "good" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_flow_log" "good" {
  vpc_id               = aws_vpc.good.id
  traffic_type         = "ALL"
  log_destination_type = "s3"
  log_destination      = aws_s3_bucket.good.arn
}

resource "aws_security_group" "good" {
  vpc_id = aws_vpc.good.id
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_security_group" "bad" {
  vpc_id = aws_vpc.good.id
  ingress {
    protocol    = "tcp"
    from_port   = 22
    to_port     = 22
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_vpc_security_group_ingress_rule" "bad" {
  security_group_id = aws_security_group.bad.id
  ip_protocol       = "-1"
  cidr_ipv6         = "::/0"
}

resource "aws_iam_policy" "good" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "${aws_s3_bucket.good.arn}/*" }] })
}

resource "aws_iam_policy" "bad" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = ["*", "s3:*"], Resource = "*" }] })
}

resource "aws_iam_role" "bad" {
  assume_role_policy = local.everyone
}

resource "aws_iam_role_policy_attachment" "bad" {
  role       = aws_iam_role.bad.name
  policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess"
}

resource "aws_eks_cluster" "bad" {
  name     = "bad"
  role_arn = aws_iam_role.bad.arn
  vpc_config {
    subnet_ids = ["subnet-1", "subnet-2"]
  }
}

resource "aws_cloudwatch_log_group" "good" {
  kms_key_id = aws_kms_key.good.arn
}

resource "aws_cloudwatch_log_group" "bad" {}

resource "aws_cloudtrail" "bad" {
  name           = "bad"
  s3_bucket_name = "audit"
}
